import type { Readable } from "node:stream";

/** Both ends are included, as in HTTP. */
export interface ByteRange {
  start: number;
  end: number;
}

/** The one blob that is not named by its hash. It says whose blobs the others are. */
export const MARKER = "workspace-id";

/** Bytes that never change, named by their SHA-256 in hex. While they are away, calls get a 503. */
export interface BlobStore {
  /** Where they are, for messages. It holds no secret. */
  readonly place: string;
  /** Resolves once the blob would survive a power cut. The store may move `file` away. */
  put(hash: string, file: string): Promise<void>;
  read(hash: string, range: ByteRange): Readable;
  /** Undefined if the blob is not there. */
  size(hash: string): Promise<number | undefined>;
  /** A blob that is not there is no error. */
  remove(hash: string): Promise<void>;
}

/** The same in a folder and in a bucket, so that any copying tool moves blobs between them. */
export function blobPath(hash: string): string {
  return hash === MARKER ? hash : `${hash.slice(0, 2)}/${hash}`;
}
