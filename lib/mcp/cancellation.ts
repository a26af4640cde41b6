// In the 2025 revisions a client cancels a call with a second request, and does not hang up.
// A wait that went on would lease the next job to nobody.
import { hash } from "node:crypto";
import { defineService } from "@/lib/workspace/app";
import type { Carrier } from "./call";

/** It only tells apart the calls of clients that share a key. Nothing is stored under it. */
export const SESSION_HEADER = "mcp-session-id";

type RequestId = string | number | undefined;

/** The calls that are waiting. The second request may reach any server. */
const waiting = defineService("MCP calls", ({ store }) => {
  const calls = new Map<string, AbortController>();
  store.peers?.listen((topic) => calls.get(topic)?.abort());
  return calls;
});

function topicOf({ caller, headers }: Carrier, id: RequestId): string {
  return `cancel ${hash("sha256", JSON.stringify([caller.id, headers[SESSION_HEADER], id]), "base64url")}`;
}

export async function cancellable<Result>(
  carrier: Carrier,
  id: RequestId,
  call: (carrier: Carrier) => Promise<Result>,
): Promise<Result> {
  const calls = waiting(carrier.app);
  const topic = topicOf(carrier, id);
  const cancellation = new AbortController();
  calls.set(topic, cancellation);
  const signal = (): AbortSignal => {
    const hungUp = carrier.signal();
    if (hungUp.aborted) cancellation.abort();
    else hungUp.addEventListener("abort", () => cancellation.abort());
    return cancellation.signal;
  };
  return call({ ...carrier, signal }).finally(() => calls.delete(topic));
}

export function cancel(carrier: Carrier, id: RequestId): void {
  const topic = topicOf(carrier, id);
  const call = waiting(carrier.app).get(topic);
  if (call) call.abort();
  else carrier.app.store.peers?.tell(topic);
}
