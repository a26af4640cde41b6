import type { Readable } from "node:stream";
import { ApiError } from "@/lib/core/errors";

/** A request's raw body. */
export interface Upload {
  /** As the request declares it; 0 if it does not. */
  size: number;
  /** A limit of the request's own, as a signed URL may set. */
  maxBytes?: number;
  stream(): Readable;
}

/** Checks the declared size before reading anything, and then the size so far at each chunk. */
export async function* chunksOf(
  upload: Upload,
  usualMaxBytes: number,
  checkSize?: (size: number) => void,
): AsyncGenerator<Buffer> {
  const maxBytes = Math.min(usualMaxBytes, upload.maxBytes ?? usualMaxBytes);
  function requireWithin(size: number): void {
    if (size > maxBytes) {
      throw new ApiError("payload_too_large", `body: must be at most ${maxBytes} bytes`);
    }
    checkSize?.(size);
  }

  requireWithin(upload.size);
  const stream = upload.stream();
  let size = 0;
  try {
    // On a refusal the stream stays open and is drained, so that the answer can still arrive.
    for await (const chunk of stream.iterator({ destroyOnReturn: false })) {
      size += chunk.length;
      requireWithin(size);
      yield chunk;
    }
  } catch (error) {
    if (error instanceof ApiError) throw error;
    throw new ApiError("invalid_request", "body: the upload broke off");
  } finally {
    stream.resume();
  }
}
