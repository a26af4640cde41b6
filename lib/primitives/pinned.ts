import { MINUTE_MS } from "@/lib/core/limits";
import type { Point } from "@/lib/history/lines";
import { extendPin, findPin, type Pin, pin, releasePin } from "@/lib/history/pins";
import { viewAt } from "@/lib/history/view";
import type { Writer } from "@/lib/store/store";
import type { App } from "@/lib/workspace/app";
import type { ReadPinned } from "./type-definition";

/** After a crash, clean-up waits this long to take the point back. */
const LEASE_MS = 10 * MINUTE_MS;

/** Pins a point for `whilePinned`. */
export function leasePoint(tx: Writer, app: App, point: Point): Promise<Pin> {
  return pin(tx, point, app.now() + LEASE_MS);
}

/** Lets long work read one point in many short reads, none of which holds up the store. */
export async function whilePinned<T>(
  app: App,
  lease: Pin,
  work: (read: ReadPinned) => Promise<T>,
): Promise<T> {
  const tryTo = (write: (tx: Writer) => Promise<void>): Promise<void> =>
    app.store.write(write).catch((error) => app.log.warn({ err: error }, "could not update a pin"));
  const renewal = setInterval(
    () => tryTo((tx) => extendPin(tx, lease.id, app.now() + LEASE_MS)),
    LEASE_MS / 4,
  );
  try {
    return await work((readView) =>
      app.store.read(async (tx) => {
        if (!(await findPin(tx, lease.id))) throw new Error("the pin's lease ran out");
        return readView(viewAt(tx, lease));
      }),
    );
  } finally {
    clearInterval(renewal);
    await tryTo((tx) => releasePin(tx, lease.id));
  }
}
