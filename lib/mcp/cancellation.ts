import type { Carrier } from "./call";

/** It only tells apart the calls of clients that share a key. Nothing is stored under it. */
export const SESSION_HEADER = "mcp-session-id";

type RequestId = string | number | undefined;

function keyOf({ caller, headers }: Carrier, id: RequestId): string {
  return JSON.stringify([caller.id, headers[SESSION_HEADER], id]);
}

/**
 * In the 2025 revisions a client cancels a call with a second request, and does not hang up.
 * A wait that went on would lease the next job to nobody.
 */
export class CallsUnderWay {
  private readonly calls = new Map<string, AbortController>();

  async run<Result>(
    carrier: Carrier,
    id: RequestId,
    call: (carrier: Carrier) => Promise<Result>,
  ): Promise<Result> {
    const key = keyOf(carrier, id);
    const controller = new AbortController();
    this.calls.set(key, controller);
    const signal = (): AbortSignal => {
      const hungUp = carrier.signal();
      if (hungUp.aborted) controller.abort();
      else hungUp.addEventListener("abort", () => controller.abort());
      return controller.signal;
    };
    return call({ ...carrier, signal }).finally(() => this.calls.delete(key));
  }

  cancel(carrier: Carrier, id: RequestId): void {
    this.calls.get(keyOf(carrier, id))?.abort();
  }
}
