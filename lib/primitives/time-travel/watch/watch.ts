// A watch follows the audit log, whose entries commit with the changes that they record. So it
// misses nothing, resumes after a restart, and keeps only an id for a reader that falls behind.
import { ApiError } from "@/lib/core/errors";
import { SECOND_MS } from "@/lib/core/limits";
import { Pace } from "@/lib/core/pace";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { typeNamed } from "@/lib/primitives/type-definition";
import { Waiter } from "@/lib/primitives/waiter";
import type { Reader } from "@/lib/store/store";
import { type Subscriber, subscribe } from "./feed";
import { boundsCell, eventsOf, readNews, requireNoGap } from "./news";

const HEARTBEAT_MS = 15 * SECOND_MS;

/** Where server-sent events go. */
export interface EventSink {
  readonly isFull: boolean;
  write(events: Buffer | string): void;
  /** Resolves once it is no longer full, or its reader has left. */
  drained(): Promise<void>;
}

/** Reads by itself while it is behind, and leaves that to the primitive's feed while it is not. */
class Watcher implements Subscriber {
  private readonly waiter: Waiter;
  /** What the log drops while the feed is on watch was not for this primitive. */
  private mayHaveGap = true;

  constructor(
    private readonly ctx: PrimitiveContext,
    readonly prefix: string,
    public after: number,
    private readonly sink: EventSink,
    callerLeft: AbortSignal,
  ) {
    this.waiter = new Waiter(ctx, typeNamed(ctx.app, ctx.primitive.type).listTools, callerLeft);
  }

  get keyId(): string {
    return this.ctx.caller.id;
  }

  requireAccess(tx: Reader): Promise<void> {
    return this.waiter.requireAccess(tx);
  }

  send(events: Buffer): boolean {
    if (this.sink.isFull) return false;
    this.sink.write(events);
    return true;
  }

  onDropped(): void {
    this.mayHaveGap = true;
    this.waiter.wake();
  }

  async run(): Promise<void> {
    const { app } = this.ctx;
    const pace = new Pace();
    let heartbeatAt = 0;
    try {
      while (await this.waiter.wait(0)) {
        const isBehind = await this.readAlone();
        if (app.now() >= heartbeatAt) {
          // A bare id says that nothing up to it is left to tell.
          this.sink.write(`id: ${this.after}\n\n`);
          heartbeatAt = app.now() + HEARTBEAT_MS;
        }
        this.mayHaveGap = true;
        if (this.sink.isFull) await this.sink.drained();
        else if (isBehind) await pace.breathe();
        else await this.followFeed(heartbeatAt);
      }
    } finally {
      this.waiter.close();
    }
  }

  /** Tells whether there is more to read. */
  private async readAlone(): Promise<boolean> {
    const { app, primitive } = this.ctx;
    const { rows, last, hasMore } = await app.store.read(async (tx) => {
      await this.requireAccess(tx);
      if (this.mayHaveGap) await requireNoGap(tx, this.after);
      return readNews(tx, primitive.id, this.after);
    });
    const events = eventsOf(rows, this.prefix);
    if (events.length > 0 && !this.send(events)) return true;
    this.after = last;
    return hasMore;
  }

  /** Until a time, or until something needs looking into. */
  private async followFeed(until: number): Promise<void> {
    const leave = subscribe(this.ctx.app, this.ctx.primitive.id, this);
    if (!leave) return;
    this.mayHaveGap = false;
    await this.waiter.doze(until);
    leave();
  }
}

/**
 * Fails at once if the watch cannot start from that id. Without one, it starts from now.
 * The result runs the watch to its end.
 */
export async function watch(
  ctx: PrimitiveContext,
  { prefix = "", after }: { prefix?: string; after?: string },
  callerLeft: AbortSignal,
): Promise<(sink: EventSink) => Promise<void>> {
  if (after && !/^\d{1,15}$/.test(after)) {
    throw new ApiError("invalid_request", "Last-Event-ID: must be the id of an earlier event");
  }
  const start = await ctx.app.store.read(async (tx) => {
    if (!after) return (await tx.load(boundsCell, 0)).last;
    await requireNoGap(tx, Number(after));
    return Number(after);
  });
  return (sink) => new Watcher(ctx, prefix, start, sink, callerLeft).run();
}
