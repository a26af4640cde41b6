import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import type { Header } from "tar-stream";
import { ApiError, quote } from "@/lib/core/errors";
import {
  ARCHIVE_RATIO_FROM_BYTES,
  KIB,
  MAX_ARCHIVE_BYTES,
  MAX_ARCHIVE_ENTRIES,
  MAX_ARCHIVE_RATIO,
} from "@/lib/core/limits";
import { tarEntries } from "@/lib/core/tar-entries";
import { path as filePath } from "@/lib/types/fs/schemas";

const BLOCK_BYTES = 512;
const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);

export interface TarEntry {
  /** Empty for the archive's own root. */
  path: string;
  kind: "file" | "dir" | "other";
  isExecutable: boolean;
  size: number;
  /** The next entry comes only once this has been read. */
  content: AsyncIterable<Buffer>;
}

function refuseEntry({ name }: Header, problem: string): ApiError {
  return new ApiError("invalid_request", `archive entry ${quote(name)}: ${problem}`);
}

function tooLarge(limit: string): ApiError {
  return new ApiError("payload_too_large", `the archive unpacks to more than ${limit}`);
}

function notAnArchive(error: unknown): unknown {
  if (error instanceof ApiError) return error;
  const problem = "must be a whole tar or tar.gz file; it is cut short, corrupt or of another kind";
  return new ApiError("invalid_request", `body: ${problem}`);
}

function pathIn(dir: string, header: Header): string {
  const segments = header.name.split("/").filter((segment) => segment !== "" && segment !== ".");
  if (header.name.startsWith("/") || segments.includes("..")) {
    throw refuseEntry(header, "would leave its directory");
  }
  if (header.name.includes("\ufffd")) throw refuseEntry(header, "its name is not UTF-8");
  if (segments.length === 0) return "";
  const { data, error } = filePath.safeParse(dir + segments.join("/"));
  if (error) throw refuseEntry(header, `its path ${error.issues[0]?.message}`);
  return data;
}

function kindOf(header: Header): TarEntry["kind"] {
  // Such an entry holds a map of its holes, and would pass for the file's own bytes.
  const isSparse = Object.keys(header.pax ?? {}).some((name) => name.startsWith("GNU.sparse."));
  if (isSparse || !header.type) {
    const advice = "pack it without --sparse, or with bsdtar's --no-read-sparse";
    throw refuseEntry(header, `is sparse or of an unknown kind; ${advice}`);
  }
  if (header.type === "directory" || header.name.endsWith("/")) return "dir";
  return header.type === "file" || header.type === "contiguous-file" ? "file" : "other";
}

/** The bytes of a tar, gzipped or not, within the limits on what it unpacks to. */
async function* unzipped(chunks: AsyncGenerator<Buffer>): AsyncGenerator<Buffer> {
  let start = Buffer.alloc(0);
  while (start.length < GZIP_MAGIC.length) {
    const { done, value } = await chunks.next();
    if (done) throw new Error("too short");
    start = Buffer.concat([start, value]);
  }
  let unpacked = 0;
  async function* whole(): AsyncGenerator<Buffer> {
    yield start;
    yield* chunks;
  }
  try {
    if (!start.subarray(0, GZIP_MAGIC.length).equals(GZIP_MAGIC)) return yield* whole();
    const gunzip = createGunzip({ chunkSize: 256 * KIB });
    // Its failure reaches the loop below.
    pipeline(whole(), gunzip).catch(() => {});
    for await (const chunk of gunzip) {
      unpacked += chunk.length;
      if (unpacked > MAX_ARCHIVE_BYTES) throw tooLarge(`${MAX_ARCHIVE_BYTES} bytes`);
      if (unpacked > Math.max(ARCHIVE_RATIO_FROM_BYTES, gunzip.bytesWritten * MAX_ARCHIVE_RATIO)) {
        throw tooLarge(`${MAX_ARCHIVE_RATIO} times its size; send it without gzip`);
      }
      yield chunk;
    }
  } finally {
    void chunks.return(undefined);
  }
}

/** Cut between two entries, a tar looks whole but for the zeros that should follow the last. */
class TarEnd {
  private size = 0;
  private lastBlock = Buffer.alloc(0);

  async *watch(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      const last = Buffer.concat([this.lastBlock, chunk.subarray(-BLOCK_BYTES)]);
      this.lastBlock = last.subarray(-BLOCK_BYTES);
      this.size += chunk.length;
      yield chunk;
    }
  }

  isMarkedAfter(offset: number): boolean {
    return this.size >= offset + BLOCK_BYTES && this.lastBlock.every((byte) => byte === 0);
  }
}

async function* contentOf(entry: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  try {
    yield* entry;
  } catch (error) {
    throw notAnArchive(error);
  }
}

/** The entries of an archive, with their paths under `dir`. */
export async function* readTar(
  chunks: AsyncGenerator<Buffer>,
  dir: string,
): AsyncGenerator<TarEntry> {
  const end = new TarEnd();
  let [count, bytes, entriesEnd] = [0, 0, 0];
  try {
    for await (const entry of tarEntries(end.watch(unzipped(chunks)))) {
      const { header } = entry;
      bytes += header.size;
      entriesEnd = header.byteOffset + header.size;
      if (bytes > MAX_ARCHIVE_BYTES) throw tooLarge(`${MAX_ARCHIVE_BYTES} bytes`);
      if (++count > MAX_ARCHIVE_ENTRIES) throw tooLarge(`${MAX_ARCHIVE_ENTRIES} entries`);
      const [path, kind] = [pathIn(dir, header), kindOf(header)];
      if (path === "" && kind !== "dir") throw refuseEntry(header, "has no name");
      if (kind !== "file") entry.resume();
      const isExecutable = (header.mode & 0o100) !== 0;
      yield { path, kind, isExecutable, size: header.size, content: contentOf(entry) };
    }
    if (!end.isMarkedAfter(entriesEnd)) throw new Error("cut short");
  } catch (error) {
    throw notAnArchive(error);
  }
}
