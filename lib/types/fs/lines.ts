import { Readable } from "node:stream";
import { ignoreLateErrors } from "@/lib/core/late-errors";

const NEWLINE = 0x0a;

/** The bytes of lines `first` to `last`, counting from 1, with their line ends. */
export async function* selectLines(
  chunks: AsyncIterable<Buffer>,
  first: number,
  last = Number.POSITIVE_INFINITY,
): AsyncGenerator<Buffer> {
  let line = 1;
  for await (const chunk of chunks) {
    let at = 0;
    const passLinesUpTo = (target: number): void => {
      while (line < target && at < chunk.length) {
        const end = chunk.indexOf(NEWLINE, at);
        at = end < 0 ? chunk.length : end + 1;
        if (end >= 0) line++;
      }
    };
    passLinesUpTo(first);
    const start = at;
    if (Number.isFinite(last)) passLinesUpTo(last + 1);
    else at = chunk.length;
    if (at > start) yield chunk.subarray(start, at);
    if (line > last) return;
  }
}

export function excerptOf(source: Readable, first: number, last: number): Readable {
  // Stopping at the last line fails the source, while the excerpt may still have bytes to give.
  const excerpt = Readable.from(selectLines(ignoreLateErrors(source), first, last));
  // An excerpt that is never read would otherwise leave its source open.
  return excerpt.once("close", () => source.destroy());
}

/** Regroups chunks into runs that stop at line ends, or in a line that passes `maxLineBytes`. */
export async function* atLineEnds(
  chunks: AsyncIterable<Buffer>,
  maxLineBytes: number,
): AsyncGenerator<Buffer[]> {
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  for await (const chunk of chunks) {
    const isTooLong = pendingBytes + chunk.length > maxLineBytes;
    const end = chunk.lastIndexOf(NEWLINE) + 1 || (isTooLong ? chunk.length : 0);
    if (end > 0) {
      yield [...pending, chunk.subarray(0, end)];
      [pending, pendingBytes] = [[], 0];
    }
    pending.push(chunk.subarray(end));
    pendingBytes += chunk.length - end;
  }
  if (pendingBytes > 0) yield pending;
}
