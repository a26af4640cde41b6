import { ApiError } from "@/lib/core/errors";
import { KIB, MIB, SMALL_BODY_BYTES } from "@/lib/core/limits";
import type { Incoming } from "./definition";

/** Node gives a longer piece two bytes for each character, whatever is in it. */
const BYTES_PER_PIECE = 512 * KIB;
/** A body of unknown size is first taken for this, and only then for the largest allowed. */
const LIKELY_BYTES = 2 * MIB;

const wholeBodies = new TextDecoder("utf-8", { fatal: true });

function decode(bytes: Buffer, decoder = wholeBodies, stream = false): string {
  try {
    return decoder.decode(bytes, { stream });
  } catch {
    throw new ApiError("invalid_request", "body: must be UTF-8");
  }
}

function tooLarge(maxBytes: number): ApiError {
  return new ApiError("payload_too_large", `body: must be at most ${maxBytes / MIB} MiB`);
}

/** Decodes as the bytes arrive, so that a huge body never holds the thread for all of it. */
class GrowingText {
  private text = "";
  private chunks: Buffer[] = [];
  private pendingBytes = 0;
  private decoder: TextDecoder | undefined;

  add(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.pendingBytes += chunk.length;
    if (this.pendingBytes < BYTES_PER_PIECE) return;
    this.decoder ??= new TextDecoder("utf-8", { fatal: true });
    this.text += decode(Buffer.concat(this.chunks.splice(0)), this.decoder, true);
    this.pendingBytes = 0;
  }

  finish(): string {
    return this.text + decode(Buffer.concat(this.chunks), this.decoder);
  }
}

/** By events: iterating a stream costs more than the rest of a small request. */
function collect(request: Incoming, declaredBytes: number, maxBytes: number): Promise<GrowingText> {
  const stream = request.stream();
  return new Promise((resolve, reject) => {
    const text = new GrowingText();
    let size = 0;
    let room = SMALL_BODY_BYTES;
    function add(chunk: Buffer): void {
      size += chunk.length;
      if (size > maxBytes) throw tooLarge(maxBytes);
      text.add(chunk);
      if (size <= room || !request.makeRoom) return;
      room = declaredBytes || (size <= LIKELY_BYTES ? LIKELY_BYTES : maxBytes);
      stream.pause();
      void request.makeRoom(room).then(() => stream.resume());
    }
    function stop(error?: unknown): void {
      // The rest is read and dropped, so that the answer can still arrive.
      stream.removeAllListeners("data").off("end", stop);
      if (error) reject(error);
      else resolve(text);
    }
    function breakOff(): void {
      stop(new ApiError("invalid_request", "body: the upload broke off"));
    }
    // A caller may have left while its call waited to start.
    if (stream.destroyed) return breakOff();
    stream.on("end", stop).on("error", breakOff);
    stream.on("data", (chunk: Buffer) => {
      try {
        add(chunk);
      } catch (error) {
        stop(error);
      }
    });
  });
}

/** A request's whole body. It is a promise only if some of the body has yet to arrive. */
export function bodyText(request: Incoming, maxBytes: number): string | Promise<string> {
  const declaredBytes = Number(request.headers["content-length"] ?? 0);
  if (declaredBytes > maxBytes) throw tooLarge(maxBytes);
  const arrived = request.arrivedBody?.();
  if (arrived) return decode(arrived);
  return collect(request, declaredBytes, maxBytes).then((text) => text.finish());
}
