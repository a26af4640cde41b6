// A blob is garbage exactly when no record names it and no request holds it. A server knows only
// its own requests' holds. So on a shared store a blob is kept for a while after its last use, and
// holds that last are noted in the store. Short ones, such as most downloads', cost no write.
import { setTimeout as sleep } from "node:timers/promises";
import { ApiError } from "@/lib/core/errors";
import { HOUR_MS, MINUTE_MS } from "@/lib/core/limits";
import {
  deleteLooseBlob,
  insertKeptBlob,
  type LooseBlob,
  markBlobGoing,
  selectDueBlobs,
  selectGoingBlob,
  updateKeepUntil,
} from "@/lib/store/queries/blobs";
import type { Writer } from "@/lib/store/store";
import { type App, defineService } from "@/lib/workspace/app";

const BLOBS_PER_ROUND = 50;
/** Far longer than any pause of a server, or any difference between servers' clocks. */
export const KEEP_MS = HOUR_MS;
const RENEW_MS = 5 * MINUTE_MS;
/** A removal that seems to have broken off may yet land, so none repeats it sooner than this. */
export const TAKE_OVER_MS = 5 * MINUTE_MS;
/** How an upload waits for clean-up to finish removing the same content. */
const REMOVAL = { pollMs: 25, polls: 200 };

const usage = defineService("blob usage", (app) => {
  const renew = (): Promise<void> =>
    renewHolds(app).catch((err) => app.log.warn({ err }, "could not renew holds on blobs"));
  const renewal = app.store.isShared ? setInterval(renew, RENEW_MS).unref() : undefined;
  return {
    holds: new Map<string, number>(),
    /** Reads that will hold the blobs they find. They may still see records that have since gone. */
    reads: new Set<Promise<unknown>>(),
    lastCleanUpAt: app.now(),
    restsUntil: 0,
    close: () => clearInterval(renewal),
  };
});

function keepUntil(app: App): number {
  return app.store.isShared ? app.now() + KEEP_MS : 0;
}

/** Keeps blobs from being reclaimed while one request writes or reads them. */
export class BlobHold {
  private readonly hashes: string[] = [];

  constructor(readonly app: App) {}

  /** For a blob that is already safe: by another hold, or by a pin on a record that names it. */
  add(hash: string): void {
    const { holds } = usage(this.app);
    this.hashes.push(hash);
    holds.set(hash, (holds.get(hash) ?? 0) + 1);
  }

  /** Holds the blobs of the items that a read finds. Start the read in this same tick. */
  addFound<Found extends { blob?: string } | undefined>(read: Promise<Found[]>): Promise<Found[]> {
    const { reads } = usage(this.app);
    const held = read
      .then((items) => {
        for (const item of items) if (item?.blob) this.add(item.blob);
        return items;
      })
      .finally(() => reads.delete(held));
    reads.add(held);
    return held;
  }

  /** Makes a blob of a file, and holds it. */
  async addFile(hash: string, file: string): Promise<void> {
    const { store, blobs } = this.app;
    this.add(hash);
    // First, so that no removal begins, and the blob is found again if no record comes to name it.
    let going = await store.write(async (tx) => {
      await tx.run(insertKeptBlob, { hash, keep_until: keepUntil(this.app) });
      return tx.one(selectGoingBlob, { hash });
    });
    for (let polls = 0; going; polls++) {
      if (polls === REMOVAL.polls) {
        throw new ApiError("unavailable", "the same content is being removed; try again shortly");
      }
      await sleep(REMOVAL.pollMs);
      going = await store.read((tx) => tx.one(selectGoingBlob, { hash }));
    }
    await blobs.put(hash, file);
  }

  release(): void {
    const { holds } = usage(this.app);
    for (const hash of this.hashes.splice(0)) {
      const left = (holds.get(hash) as number) - 1;
      if (left > 0) holds.set(hash, left);
      else holds.delete(hash);
    }
  }
}

export function withHold<T>(app: App, work: (hold: BlobHold) => Promise<T>): Promise<T> {
  const hold = new BlobHold(app);
  return work(hold).finally(() => hold.release());
}

/** Tells the other servers which blobs this one's requests hold. */
export async function renewHolds(app: App): Promise<void> {
  const hashes = [...usage(app).holds.keys()];
  while (hashes.length > 0) {
    const round = hashes.splice(0, BLOBS_PER_ROUND);
    await app.store.write(async (tx) => {
      for (const hash of round) await tx.run(insertKeptBlob, { hash, keep_until: keepUntil(app) });
    });
  }
}

/** After a long outage every hold has lapsed, and the servers need time to renew them. */
function isResting(app: App): boolean {
  const state = usage(app);
  const now = app.now();
  if (now - state.lastCleanUpAt > KEEP_MS / 2) state.restsUntil = now + 2 * RENEW_MS;
  state.lastCleanUpAt = now;
  return app.store.isShared && now < state.restsUntil;
}

/** Whether the entry's blob is now to be removed. If not, the entry goes or is put off. */
async function condemn(tx: Writer, app: App, entry: LooseBlob): Promise<boolean> {
  const { id, hash, keep_until } = entry;
  if ((await tx.one(selectGoingBlob, { hash }))?.id === id) return true;
  if (app.store.isShared && keep_until === 0) {
    await tx.run(updateKeepUntil, { id, keep_until: keepUntil(app) });
    return false;
  }
  if (await tx.run(markBlobGoing, { id, hash })) return true;
  await tx.run(deleteLooseBlob, { id });
  return false;
}

/** Returns the errors of the removals that failed, whose entries stay. */
async function settle(app: App, entries: LooseBlob[]): Promise<unknown[]> {
  const garbage = await app.store.write(async (tx) => {
    const condemned: LooseBlob[] = [];
    for (const entry of entries) if (await condemn(tx, app, entry)) condemned.push(entry);
    const keep_until = app.store.isShared ? app.now() + TAKE_OVER_MS : 0;
    await tx.runEach(
      updateKeepUntil,
      condemned.map(({ id }) => ({ id, keep_until })),
    );
    return condemned;
  });
  if (garbage.length === 0) return [];
  const outcomes = await Promise.allSettled(garbage.map(({ hash }) => app.blobs.remove(hash)));
  const removed = garbage.filter((_, index) => outcomes[index]?.status === "fulfilled");
  await app.store.write((tx) => tx.runEach(deleteLooseBlob, removed));
  return outcomes.flatMap((outcome) => (outcome.status === "rejected" ? [outcome.reason] : []));
}

/** Looks only at the blobs noted as loose. One may run at a time. */
export async function* reclaimBlobs(app: App): AsyncGenerator<void> {
  const { holds, reads } = usage(app);
  let failure: unknown;
  for (let skip = 0; ; yield) {
    const due = await app.store.read((tx) =>
      tx.all(selectDueBlobs, { now: app.now(), limit: BLOBS_PER_ROUND, skip }),
    );
    if (isResting(app) || due.length === 0) break;
    await Promise.allSettled(reads);
    const unheld = due.filter(({ hash, is_going }) => is_going || !holds.has(hash));
    const failures = unheld.length > 0 ? await settle(app, unheld) : await sleep(0, []);
    // One blob that cannot be removed must not keep the rest.
    skip += due.length - unheld.length + failures.length;
    failure ??= failures[0];
    if (failure instanceof ApiError && failure.code === "unavailable") break;
  }
  if (failure) throw failure;
}
