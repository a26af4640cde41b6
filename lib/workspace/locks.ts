import { Turns } from "@/lib/core/turns";
import type { Lock, Store } from "@/lib/store/store";
import { type App, defineService } from "./app";

const turns = defineService("locks", () => new Turns());

/** With one server, its own turn is all that it needs, and cannot be lost. */
export const OWN_TURN: Lock = { confirm: async () => {}, release: () => {} };

function holding<T>(lock: Lock, work: (lock: Lock) => Promise<T>): Promise<T> {
  return work(lock).finally(() => lock.release());
}

/**
 * One at a time per name, across all servers. A server that is cut off loses the lock while its
 * work goes on, so a write that would then do harm must confirm it.
 */
export function exclusively<T>(
  app: App,
  name: string,
  work: (lock: Lock) => Promise<T>,
): Promise<T> {
  const { peers } = app.store;
  return turns(app).take(name, () =>
    peers ? peers.lock(name).then((lock) => holding(lock, work)) : work(OWN_TURN),
  );
}

/** `exclusively`, except that it does nothing if the name is taken. */
export async function unlessTaken(
  app: App,
  name: string,
  work: (lock: Lock) => Promise<void>,
): Promise<void> {
  if (lineFor(app, name)) return;
  await turns(app).take(name, async () => {
    const { peers } = app.store;
    const lock = peers ? await peers.tryLock(name) : OWN_TURN;
    if (lock) await holding(lock, work);
  });
}

/** Resolves once this server's work that now holds or awaits the name has ended, if there is any. */
export function lineFor(app: App, name: string): Promise<void> | undefined {
  return turns(app).line(name);
}

/** The store, with writes that fail once the lock is lost. */
export function guardedBy(lock: Lock, store: Store): Store {
  const write: Store["write"] = (work, scope) =>
    store.write((tx) => lock.confirm(tx).then(() => work(tx)), scope);
  return Object.assign(Object.create(store), { write });
}
