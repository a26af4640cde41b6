import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { StartupError } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { type BlobStore, MARKER } from "@/lib/store/blobs/blob-store";
import { cannotUseBlobs } from "@/lib/store/blobs/open-blobs";
import { insertBlobPlace, markBlobPlace, selectBlobPlace } from "@/lib/store/queries/blobs";
import type { App } from "@/lib/workspace/app";

type Storage = Pick<App, "store" | "blobs" | "tempDir">;

async function readMarker(blobs: BlobStore): Promise<string | undefined> {
  const size = await blobs.size(MARKER);
  return size ? text(blobs.read(MARKER, { start: 0, end: size - 1 })) : undefined;
}

async function writeMarker({ blobs, tempDir }: Storage, id: string): Promise<string> {
  const file = join(tempDir, MARKER);
  await writeFile(file, id);
  await blobs.put(MARKER, file).finally(() => rm(file, { force: true }));
  return id;
}

/**
 * Marks the place of the blobs as this workspace's at its first start, and later refuses any other.
 * Servers with different places would miss each other's blobs, and workspaces that shared one
 * would remove each other's.
 */
export async function claimBlobPlace(app: Storage): Promise<void> {
  const { store, blobs } = app;
  const { id, is_marked } = await store.write(async (tx) => {
    const known = await tx.one(selectBlobPlace, undefined);
    const row = known ?? { id: newId(), is_marked: 0 };
    if (!known) await tx.run(insertBlobPlace, row);
    return row;
  });
  const found = await readMarker(blobs)
    .then((marker) => marker ?? (is_marked ? undefined : writeMarker(app, id)))
    .catch((error) => Promise.reject(cannotUseBlobs(blobs.place, error)));
  if (found === undefined) {
    throw new StartupError(
      `This workspace's blobs are not in ${blobs.place}. Give every server the same PRIMITIVES_BLOB_URL. To move the blobs, first copy all of them, with "${MARKER}".`,
    );
  }
  if (found !== id) {
    throw new StartupError(
      `${blobs.place} holds another workspace's blobs. Set PRIMITIVES_BLOB_URL to a place of this one's own, or delete "${MARKER}" there if the other is gone for good.`,
    );
  }
  if (!is_marked) await store.write((tx) => tx.run(markBlobPlace, undefined));
}
