import type { Readable } from "node:stream";

/**
 * A Node stream as a web stream, read one chunk ahead. Node's own two ways fail on a cancel:
 * `Readable.toWeb` can throw where nothing catches it, which ends the process, and
 * `ReadableStream.from` leaves a silent source open.
 */
export function webStreamOf(source: Readable): ReadableStream<Uint8Array> {
  const chunks = source[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller): Promise<void> {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: () => void source.destroy(),
  });
}
