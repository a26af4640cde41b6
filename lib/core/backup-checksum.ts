// A backup ends in the SHA-256 of all its other bytes, in every format that there will be.
import { createHash, type Hash } from "node:crypto";

type Chunks = AsyncIterable<Uint8Array>;

function trailerOf(hash: Hash): Buffer {
  return Buffer.from(`sha256 ${hash.digest("hex")}\n`);
}

export const TRAILER_BYTES = trailerOf(createHash("sha256")).length;

export async function* withChecksum(chunks: Chunks): Chunks {
  const hash = createHash("sha256");
  for await (const chunk of chunks) {
    hash.update(chunk);
    yield chunk;
  }
  yield trailerOf(hash);
}

/** Passes a backup on as it is, and throws at its end unless it was whole. */
export async function* requireChecksum(chunks: Chunks): Chunks {
  const hash = createHash("sha256");
  let tail = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const unhashed = Buffer.concat([tail, chunk]);
    hash.update(unhashed.subarray(0, -TRAILER_BYTES));
    tail = unhashed.subarray(-TRAILER_BYTES);
    yield chunk;
  }
  if (!tail.equals(trailerOf(hash))) {
    throw new Error("the backup does not match its checksum: it is cut short or has been altered");
  }
}
