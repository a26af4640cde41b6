import { pipeline } from "node:stream/promises";
import { extract, type Header } from "tar-stream";

export interface RawTarEntry extends AsyncIterable<Buffer> {
  header: Header & { byteOffset: number };
  /** Skips the content. */
  resume(): void;
}

/** A tar's entries. The next comes only once the content of the last has been read. */
export async function* tarEntries(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<RawTarEntry> {
  const entries = extract({ allowUnknownFormat: true } as object);
  // Its failure reaches the loop below.
  pipeline(chunks, entries as unknown as NodeJS.WritableStream).catch(() => {});
  for await (const entry of entries) {
    // The library gives null for a size that it cannot read, and then never ends the entry.
    if (!Number.isSafeInteger(entry.header.size)) throw new Error("an entry's size is corrupt");
    yield entry as unknown as RawTarEntry;
  }
}
