// A blob is garbage exactly when no record names it and no request holds it.
import { setImmediate } from "node:timers/promises";
import {
  deleteLooseBlob,
  insertLooseBlob,
  type LooseBlob,
  selectLooseBlobs,
  selectRecordNaming,
} from "@/lib/store/queries/blobs";
import { type App, defineService } from "@/lib/workspace/app";

const BLOBS_PER_ROUND = 200;

const usage = defineService("blob usage", () => ({
  holds: new Map<string, number>(),
  /** Reads that will hold the blobs they find. They may still see records that have since gone. */
  reads: new Set<Promise<unknown>>(),
  /** Blobs that clean-up is checking, and that nothing has held since it began. */
  suspects: new Set<string>(),
  removals: new Map<string, Promise<unknown>>(),
}));

/** Keeps blobs from being reclaimed while one request writes or reads them. */
export class BlobHold {
  private readonly hashes: string[] = [];

  constructor(readonly app: App) {}

  /** For a blob that is already safe: by another hold, or by a pin on a record that names it. */
  add(hash: string): void {
    const { holds, suspects } = usage(this.app);
    this.hashes.push(hash);
    holds.set(hash, (holds.get(hash) ?? 0) + 1);
    suspects.delete(hash);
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
    await usage(this.app).removals.get(hash);
    // First, so that the blob is found again if no record ever comes to name it.
    await store.write((tx) => tx.run(insertLooseBlob, { hash }));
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

/** Removes the garbage among these, and returns the entries that need no second look. */
async function settle(app: App, loose: LooseBlob[]): Promise<LooseBlob[]> {
  const { holds, reads, suspects, removals } = usage(app);
  suspects.clear();
  for (const { hash } of loose) if (!holds.has(hash)) suspects.add(hash);

  const settled = new Set<string>();
  await app.store.read(async (tx) => {
    for (const hash of suspects) if (await tx.one(selectRecordNaming, { hash })) settled.add(hash);
  });
  await Promise.allSettled(reads);
  for (const hash of suspects) {
    if (settled.has(hash)) continue;
    const removal = app.blobs.remove(hash).finally(() => removals.delete(hash));
    removals.set(hash, Promise.allSettled([removal]));
    await removal;
    settled.add(hash);
  }
  return loose.filter(({ hash }) => settled.has(hash));
}

/** Looks only at the blobs noted as loose. One may run at a time. */
export async function* reclaimBlobs(app: App): AsyncGenerator<void> {
  for (let after = 0; ; yield) {
    const loose = await app.store.read((tx) =>
      tx.all(selectLooseBlobs, { after, limit: BLOBS_PER_ROUND }),
    );
    const last = loose.at(-1);
    if (!last) return;
    after = last.id;
    const settled = await settle(app, loose);
    if (settled.length === 0) await setImmediate();
    else {
      await app.store.write(async (tx) => {
        for (const { id } of settled) await tx.run(deleteLooseBlob, { id });
      });
    }
  }
}
