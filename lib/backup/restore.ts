import { createWriteStream } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { quote } from "@/lib/core/errors";
import { claimBlobPlace } from "@/lib/primitives/content/blob-place";
import { insertLooseBlob } from "@/lib/store/queries/blobs";
import { selectWorkspaceTotals, type WorkspaceTotals } from "@/lib/store/queries/groups";
import { WORKSPACE_TABLES } from "@/lib/store/queries/whole-tables";
import { WORKSPACE_ID, workspaceCell } from "@/lib/store/queries/workspace";
import type { Reader, Store, Writer } from "@/lib/store/store";
import type { App } from "@/lib/workspace/app";
import type { Archive, Entry } from "./archive";
import { decodeRows, type Manifest, parseEntryName } from "./format";

/** Each waits for a sync, or for a round trip to a bucket. */
const BLOBS_AT_ONCE = 8;

export type Target = Pick<App, "store" | "blobs" | "tempDir">;

async function requireEmpty(tx: Reader): Promise<void> {
  if (!(await tx.load(workspaceCell, WORKSPACE_ID))) return;
  throw new Error(
    "the target already holds a workspace; restore into a data folder or database that no server has started on",
  );
}

async function storeBlob({ store, blobs, tempDir }: Target, hash: string): Promise<void> {
  const file = join(tempDir, hash);
  // First, so that a server removes the blob if this restore never ends.
  await store.write((tx) => tx.run(insertLooseBlob, { hash }));
  await blobs.put(hash, file);
  await rm(file, { force: true });
}

/** Stores the blobs with which the entries begin, and returns the entry after them. */
async function loadBlobs(target: Target, archive: Archive): Promise<Entry | undefined> {
  const storing: Promise<void>[] = [];
  try {
    for (;;) {
      const entry = await archive.next();
      const hash = entry && parseEntryName(entry.name).hash;
      if (!hash) return await Promise.all(storing).then(() => entry);
      if (storing.length === BLOBS_AT_ONCE) await storing.shift();
      await pipeline(entry.content, createWriteStream(join(target.tempDir, hash)));
      const stored = storeBlob(target, hash);
      // Its failure is heard when its turn comes.
      stored.catch(() => {});
      storing.push(stored);
    }
  } finally {
    await Promise.allSettled(storing);
  }
}

type RowLoader = (tx: Writer, encoded: Buffer) => Promise<void>;

function rowLoaders({ tables }: Manifest): Map<string | undefined, RowLoader> {
  const loaders = new Map<string | undefined, RowLoader>();
  for (const table of WORKSPACE_TABLES) {
    const columns = tables[table.name];
    if (!columns) continue;
    const insert = table.inserter(columns);
    loaders.set(table.name, async (tx, bytes) =>
      insert(tx, await decodeRows(table, columns, bytes)),
    );
  }
  return loaders;
}

/** No counter goes back, since the target has given out ids for its loose blobs. */
async function raiseLastIds(store: Store, tx: Writer, { last_ids }: Manifest): Promise<void> {
  const ids = await store.lastIds(tx);
  for (const [name, last] of Object.entries(last_ids)) ids[name] = Math.max(last, ids[name] ?? 0);
  await store.setLastIds(tx, ids);
}

/**
 * Stores the blobs, and then all rows in one write. Until that commits the target holds no
 * workspace, so a restore that fails or is killed can simply be run again.
 */
export async function restore(target: Target, archive: Archive): Promise<WorkspaceTotals> {
  const { store } = target;
  const { manifest } = archive;
  await store.read(requireEmpty);
  await claimBlobPlace(target);

  let entry = await loadBlobs(target, archive);
  const loaders = rowLoaders(manifest);
  return store.write(async (tx) => {
    await requireEmpty(tx);
    for (; entry; entry = await archive.next()) {
      const load = loaders.get(parseEntryName(entry.name).table);
      if (!load)
        throw new Error(`the backup has an entry ${quote(entry.name)} that is out of place`);
      await load(tx, await buffer(entry.content));
    }
    if (!(await tx.load(workspaceCell, WORKSPACE_ID)))
      throw new Error("the backup has no workspace");
    await raiseLastIds(store, tx, manifest);
    return (await tx.one(selectWorkspaceTotals, undefined)) as WorkspaceTotals;
  });
}
