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

export type Target = Pick<App, "store" | "blobs" | "tempDir">;

async function requireEmpty(tx: Reader): Promise<void> {
  if (!(await tx.load(workspaceCell, WORKSPACE_ID))) return;
  throw new Error(
    "the target already holds a workspace; restore into a data folder or database that no server has started on",
  );
}

async function loadBlob(target: Target, hash: string, { content }: Entry): Promise<void> {
  const { store, blobs, tempDir } = target;
  const file = join(tempDir, hash);
  try {
    await pipeline(content, createWriteStream(file));
    // First, so that a server removes the blob if this restore never ends.
    await store.write((tx) => tx.run(insertLooseBlob, { hash }));
    await blobs.put(hash, file);
  } finally {
    await rm(file, { force: true });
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
  const { manifest, entries } = archive;
  await store.read(requireEmpty);
  await claimBlobPlace(target);

  let entry = (await entries.next()).value;
  for (; entry; entry = (await entries.next()).value) {
    const { hash } = parseEntryName(entry.name);
    if (!hash) break;
    await loadBlob(target, hash, entry);
  }
  const loaders = rowLoaders(manifest);
  return store.write(async (tx) => {
    await requireEmpty(tx);
    for (; entry; entry = (await entries.next()).value) {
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
