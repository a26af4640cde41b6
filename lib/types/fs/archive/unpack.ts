import { MAX_ARCHIVE_BYTES } from "@/lib/core/limits";
import { type BlobHold, withHold } from "@/lib/primitives/content/blobs";
import { Spool } from "@/lib/primitives/content/spool";
import {
  type ContentAttrs,
  contentItem,
  roomCheck,
  storeContent,
} from "@/lib/primitives/content/write";
import { findSlot } from "@/lib/primitives/items";
import { type SlicedWork, writeLarge } from "@/lib/primitives/large-write";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { chunksOf, type Upload } from "@/lib/primitives/upload";
import { markerOf, putEntry } from "@/lib/types/fs/entries";
import type { Unpacked } from "@/lib/types/fs/schemas";
import { type FileTraits, isDirectory, pathOf } from "@/lib/types/fs/tree";
import { readTar, type TarEntry } from "./read-tar";

interface SpooledFile extends ContentAttrs, FileTraits {
  /** Where its bytes are in the spool, unless they are in a blob. */
  offset?: number;
}

/** An archive that has arrived whole. Of two files with one path, the later counts. */
interface Spooled {
  files: Map<string, SpooledFile>;
  dirs: Set<string>;
  skipped: string[];
}

async function spoolEntries(
  entries: AsyncIterable<TarEntry>,
  spool: Spool,
  hold: BlobHold,
  requireRoomFor: (bytes: number) => void,
): Promise<Spooled> {
  const spooled: Spooled = { files: new Map(), dirs: new Set(), skipped: [] };
  let total = 0;
  for await (const entry of entries) {
    const { path, kind } = entry;
    if (kind === "other") spooled.skipped.push(path);
    if (kind === "dir" && path !== "") spooled.dirs.add(`${path}/`);
    if (kind !== "file") continue;
    total += entry.size;
    requireRoomFor(total);
    const { size, sha256, body } = await storeContent(hold, entry.content);
    const executable = entry.isExecutable || undefined;
    spooled.files.set(path, { size, sha256, executable, offset: body ? spool.size : undefined });
    if (body) await spool.append(body);
  }
  await spool.toFile();
  return spooled;
}

function writeEntries({ files, dirs, skipped }: Spooled, spool: Spool): SlicedWork<Unpacked> {
  return async function* (first) {
    let draft = first;
    const knownDirs = new Set<string>();
    for (const [path, file] of files) {
      const body = file.offset === undefined ? null : spool.read(file.offset, file.size);
      const item = contentItem(path, { ...file, body }, { executable: file.executable });
      await putEntry(draft, await findSlot(draft, path), item, knownDirs);
      draft = yield;
    }
    // Innermost first, since only a directory that is still empty needs a marker.
    for (const dir of [...dirs].reverse()) {
      if (knownDirs.has(dir) || (await isDirectory(draft.head, pathOf(dir)))) continue;
      await putEntry(draft, await findSlot(draft, dir), markerOf(dir), knownDirs);
      draft = yield;
    }
    return { files: files.size, skipped };
  };
}

/** Adds an archive's files under a directory, all of them or none. */
export async function unpackArchive(
  ctx: PrimitiveContext,
  dir: string,
  upload: Upload,
): Promise<Unpacked> {
  const requireRoomFor = await roomCheck(ctx);
  const spool = new Spool(ctx.app);
  try {
    return await withHold(ctx.app, async (hold) => {
      const entries = readTar(chunksOf(upload, MAX_ARCHIVE_BYTES), dir);
      const spooled = await spoolEntries(entries, spool, hold, requireRoomFor);
      const change = { targets: dir ? [pathOf(dir)] : [], covers: dir };
      return writeLarge(ctx, change, writeEntries(spooled, spool));
    });
  } finally {
    await spool.discard();
  }
}
