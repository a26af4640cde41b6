// What a caller's write must pass before it joins the store's queue.
import { diskFull } from "@/lib/core/errors";
import type { Writer, WriteScope } from "@/lib/store/store";
import { defineService } from "./app";
import type { Context } from "./callers";

/** The work that one key may have in the queue, and so the longest that another waits for it. */
const QUEUED_WORK_MS = 40;
const MIN_QUEUED_WRITES = 4;
const MAX_QUEUED_WRITES = 256;
const NEW_COST_WEIGHT = 1 / 16;

/** On a full disk: what frees room or shuts someone out, and reads that leave an audit entry. */
const ALWAYS_ALLOWED =
  /\.(?:delete|forget|purge|expire|receive|ack|pause|read|export|backup|diff)$|^api_key\.update$/;

/** One key's writes. Those that do not fit in the store's queue wait here, in order. */
class KeyWrites {
  private queued = 0;
  private costMs = 0;
  private readonly waiting: (() => void)[] = [];

  get hasRoom(): boolean {
    const { queued, costMs } = this;
    if (queued < MIN_QUEUED_WRITES) return true;
    return queued < MAX_QUEUED_WRITES && queued * costMs < QUEUED_WORK_MS;
  }

  /** It is a promise only if the write must wait. */
  enter(): Promise<void> | undefined {
    if (this.waiting.length > 0 || !this.hasRoom) {
      return new Promise((resolve) => this.waiting.push(resolve));
    }
    this.queued++;
    return undefined;
  }

  leave(tookMs: number): void {
    this.costMs += (tookMs - this.costMs) * NEW_COST_WEIGHT;
    for (this.queued--; this.waiting.length > 0 && this.hasRoom; this.queued++) {
      this.waiting.shift()?.();
    }
  }
}

const writesByKey = defineService("writes by key", () => new Map<string, KeyWrites>());

export async function writeThroughGate<T>(
  { app, caller, action }: Context,
  work: (tx: Writer) => Promise<T>,
  scope?: WriteScope,
): Promise<T> {
  const byKey = writesByKey(app);
  let writes = byKey.get(caller.id);
  if (!writes) {
    writes = new KeyWrites();
    byKey.set(caller.id, writes);
  }
  const turn = writes.enter();
  if (turn) await turn;
  let tookMs = 0;
  try {
    return await app.store.write(async (tx) => {
      if (app.store.isFull && !ALWAYS_ALLOWED.test(action)) throw diskFull();
      const start = performance.now();
      const result = await work(tx);
      tookMs = performance.now() - start;
      return result;
    }, scope);
  } finally {
    writes.leave(tookMs);
  }
}
