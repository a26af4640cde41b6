// Node accepts one connection in each turn of the event loop. With turns full of work, a new
// caller would wait for seconds behind a flood's connections, so some turns are left empty.
import { setImmediate } from "node:timers/promises";

const MAX_ACCEPTING_MS = 25;

/** Those accepted in this turn or the one before. The event loop is the process's, so this is too. */
let newConnections = 0;

export async function noteConnection(): Promise<void> {
  newConnections++;
  await setImmediate();
  await setImmediate();
  newConnections--;
}

/** Resolves when the event loop has read what has arrived, and accepted a batch of connections. */
export async function afterArrivals(): Promise<void> {
  await setImmediate();
  if (newConnections === 0) return;
  const end = performance.now() + MAX_ACCEPTING_MS;
  while (newConnections > 0 && performance.now() < end) await setImmediate();
}
