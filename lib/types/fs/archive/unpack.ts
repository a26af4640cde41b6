import { KIB, MAX_ARCHIVE_BYTES, MAX_INLINE_BYTES } from "@/lib/core/limits";
import { type BlobHold, withHold } from "@/lib/primitives/content/blobs";
import { Spool } from "@/lib/primitives/content/spool";
import { type Content, contentItem, roomCheck, storeContent } from "@/lib/primitives/content/write";
import { type SlicedWork, writeLarge } from "@/lib/primitives/large-write";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { chunksOf, type Upload } from "@/lib/primitives/upload";
import { type FileTraits, holdsAnything, pathOf } from "@/lib/types/fs/files";
import type { Unpacked } from "@/lib/types/fs/schemas";
import { ENTRIES_PER_STEP, type Entries, markerOf, TreeWriter } from "@/lib/types/fs/tree";
import { readTar, type TarEntry } from "./read-tar";

const BLOBS_AT_ONCE = 8;
const BYTES_PER_STEP = 256 * KIB;

interface SpooledFile extends Omit<Content, "body">, FileTraits {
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
  async function store({ content }: TarEntry, file: SpooledFile): Promise<void> {
    const { sha256, blob, body } = await storeContent(hold, content);
    Object.assign(file, { sha256, blob, offset: body ? spool.size : undefined });
    if (body) await spool.append(body);
  }

  // A blob's time goes mostly on waiting for syncs, so later entries are read meanwhile.
  const storing: Promise<void>[] = [];
  let total = 0;
  try {
    for await (const entry of entries) {
      const { path, kind, size } = entry;
      if (kind === "other") spooled.skipped.push(path);
      if (kind === "dir" && path !== "") spooled.dirs.add(`${path}/`);
      if (kind !== "file") continue;
      total += size;
      requireRoomFor(total);
      const file: SpooledFile = { size, sha256: "", executable: entry.isExecutable || undefined };
      spooled.files.set(path, file);
      const stored = store(entry, file);
      stored.catch(() => {});
      if (size <= MAX_INLINE_BYTES) await stored;
      else if (storing.push(stored) > BLOBS_AT_ONCE) await storing.shift();
    }
  } finally {
    await Promise.allSettled(storing);
    await Promise.all(storing);
  }
  await spool.toFile();
  return spooled;
}

function writeEntries({ files, dirs, skipped }: Spooled, spool: Spool): SlicedWork<Unpacked> {
  return async function* (first) {
    let draft = first;
    const tree = new TreeWriter();
    const step: Entries = new Map();
    let stepBytes = 0;
    for (const [path, file] of files) {
      const body = file.offset === undefined ? null : spool.read(file.offset, file.size);
      step.set(path, contentItem(path, { ...file, body }, { executable: file.executable }));
      stepBytes += body?.length ?? 0;
      if (step.size < ENTRIES_PER_STEP && stepBytes < BYTES_PER_STEP) continue;
      await tree.put(draft, step);
      step.clear();
      stepBytes = 0;
      draft = yield;
    }
    await tree.put(draft, step);
    // Innermost first, since only a directory that is still empty needs a marker.
    for (const dir of [...dirs].reverse()) {
      if (!(await holdsAnything(draft.head, dir))) {
        await tree.put(draft, new Map([[dir, markerOf(dir)]]));
      }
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
