// Reading a backup from a file.
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { json } from "node:stream/consumers";
import { requireChecksum, TRAILER_BYTES } from "@/lib/core/backup-checksum";
import { MIB } from "@/lib/core/limits";
import { tarEntries } from "@/lib/core/tar-entries";
import { WORKSPACE_TABLES } from "@/lib/store/queries/whole-tables";
import { FORMAT, MANIFEST_ENTRY, Manifest } from "./format";

type Chunks = AsyncIterable<Uint8Array>;

/** Wraps each pass over the file, to show how far it has come. */
export type Progress = (chunks: Chunks, total: number) => Chunks;

export interface Entry {
  name: string;
  /** Read it to its end before asking for the next entry. */
  content: AsyncIterable<Buffer>;
}

export interface Archive {
  manifest: Manifest;
  /** The entries after the manifest, one by one. */
  next(): Promise<Entry | undefined>;
  close(): Promise<unknown>;
}

async function requireWhole(file: string, size: number, progress: Progress): Promise<void> {
  const notBackup = `${file} is not a backup of Primitives; if it is compressed, unpack it first`;
  let isFirst = true;
  if (size === 0) throw new Error(`${file} is empty`);
  const chunks = progress(createReadStream(file, { highWaterMark: MIB }), size);
  for await (const chunk of requireChecksum(chunks)) {
    // A tar starts with the name of its first entry.
    if (isFirst && Buffer.from(chunk).indexOf(MANIFEST_ENTRY) !== 0) throw new Error(notBackup);
    isFirst = false;
  }
}

async function* entriesOf(chunks: Chunks): AsyncGenerator<Entry, undefined> {
  for await (const entry of tarEntries(chunks)) yield { name: entry.header.name, content: entry };
}

function fitsSchema({ tables }: Manifest): boolean {
  return Object.entries(tables).every(([name, columns]) => {
    const known = WORKSPACE_TABLES.find((table) => table.name === name);
    return columns.every((column) => known?.columns.includes(column));
  });
}

function readManifest(found: unknown): Manifest {
  const { data } = Manifest.safeParse(found);
  const isNewer =
    Number((found as Manifest | null)?.format) > FORMAT || (data && !fitsSchema(data));
  if (isNewer) {
    throw new Error(
      "the backup is in a newer format than this release can read; upgrade Primitives",
    );
  }
  if (!data) throw new Error("the backup's manifest is not valid");
  return data;
}

/** Verifies the whole file, and only then begins to read it. */
export async function openArchive(file: string, progress: Progress): Promise<Archive> {
  const { size } = await stat(file);
  await requireWhole(file, size, progress);
  const tar = createReadStream(file, { end: size - TRAILER_BYTES - 1, highWaterMark: MIB });
  const entries = entriesOf(progress(tar, size));
  const next: Archive["next"] = async () => (await entries.next()).value;
  const close: Archive["close"] = () => entries.return(undefined);
  try {
    const first = (await next()) as Entry;
    return { manifest: readManifest(await json(first.content)), next, close };
  } catch (error) {
    await close();
    throw error;
  }
}
