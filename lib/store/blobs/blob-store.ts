import type { Readable } from "node:stream";

/** Both ends are included, as in HTTP. */
export interface ByteRange {
  start: number;
  end: number;
}

/** Bytes that never change, named by their SHA-256 in hex. */
export interface BlobStore {
  /** Resolves once the blob would survive a power cut. The store may move `file` away. */
  put(hash: string, file: string): Promise<void>;
  read(hash: string, range: ByteRange): Readable;
  /** A blob that is not there is no error. */
  remove(hash: string): Promise<void>;
}
