import { MINUTE_MS } from "@/lib/core/limits";
import type { Tool } from "@/lib/core/tools";
import type { Reader } from "@/lib/store/store";
import { callerOfId, requireTools } from "@/lib/workspace/callers";
import { ACCESS_TOPIC, listen } from "@/lib/workspace/signals";
import { loadPrimitive, type PrimitiveContext, requireUnpaused } from "./rows";

/** A timer cannot be set for much more than three weeks. */
const MAX_SLEEP_MS = 60 * MINUTE_MS;

/**
 * Lets a request that stays open sleep until there may be news, and checks its access again each
 * time it wakes. What happens between two waits is not missed: the next one returns at once, as
 * the first does. Close it when done.
 */
export class Waiter {
  private hasNews = true;
  private endSleep: (() => void) | undefined;
  private stopFollowing: (() => void) | undefined;
  private readonly stopListening: () => void;
  private readonly endings: AbortSignal[];

  constructor(
    private readonly ctx: PrimitiveContext,
    private readonly tools: readonly Tool[],
    callerLeft: AbortSignal,
  ) {
    this.stopListening = listen(ctx.app, [ACCESS_TOPIC], this.wake);
    this.endings = [callerLeft, ctx.app.stopping];
    for (const signal of this.endings) signal.addEventListener("abort", this.wake);
  }

  /** From now on, any change of the primitive is news: a write, a restore, a pause or a delete. */
  followData(): void {
    if (this.stopFollowing) return;
    this.stopFollowing = listen(this.ctx.app, [this.ctx.primitive.id], this.wake);
    this.wake();
  }

  /**
   * Sleeps until there is news, or at most until a time. False means that the caller has left or
   * the server is stopping. If access has ended, it fails as a new request would.
   */
  async wait(until = Number.POSITIVE_INFINITY): Promise<boolean> {
    await this.doze(until);
    if (this.endings.some((signal) => signal.aborted)) return false;
    this.hasNews = false;
    await this.ctx.app.store.read((tx) => this.requireAccess(tx));
    return true;
  }

  async requireAccess(tx: Reader): Promise<void> {
    const { app, caller, primitive } = this.ctx;
    const current = await callerOfId(tx, caller.id, app.now());
    const found = await loadPrimitive(tx, primitive.id, current);
    requireTools(current, this.tools);
    requireUnpaused(found);
  }

  /** The sleep of `wait` alone, with no check. It leaves the news for `wait` to find. */
  async doze(until: number): Promise<void> {
    const { app, caller } = this.ctx;
    const lengthMs = Math.min(until, caller.expires_at ?? until) - app.now();
    if (!this.hasNews && lengthMs > 0) await this.sleep(lengthMs);
  }

  close(): void {
    this.stopListening();
    this.stopFollowing?.();
    for (const signal of this.endings) signal.removeEventListener("abort", this.wake);
  }

  readonly wake = (): void => {
    this.hasNews = true;
    this.endSleep?.();
  };

  private async sleep(lengthMs: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.endSleep = resolve;
      timer = setTimeout(resolve, Math.min(lengthMs, MAX_SLEEP_MS));
    });
    clearTimeout(timer);
  }
}
