import { isUtf8 } from "node:buffer";
import { move } from "piscina";
import type { ErrorCode } from "@/lib/core/errors";
import { MAX_EDIT_BYTES } from "@/lib/core/limits";
import type { EditFile } from "@/lib/types/fs/schemas";

export type Replaced = Uint8Array | { code: ErrorCode; problem: string };

function countMatches(text: string, old: string): number {
  let count = 0;
  for (let at = text.indexOf(old); at >= 0; at = text.indexOf(old, at + old.length)) count++;
  return count;
}

/** Changes the matched text and no other byte. A problem reads on from the file's name. */
export function replaceText({ bytes, edit }: { bytes: Uint8Array; edit: EditFile }): Replaced {
  if (!isUtf8(bytes)) return { code: "invalid_request", problem: "is not UTF-8 text" };
  // Unlike a TextDecoder, this keeps a BOM.
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
  const { old, all } = edit;
  const count = countMatches(text, old);
  if (count === 0) {
    const hasOtherEnds = text.includes(old.replace(/\r?\n/g, "\r\n"));
    const hint = hasOtherEnds ? String.raw`; its lines end with \r\n, so old's must too` : "";
    return { code: "conflict", problem: `does not contain old${hint}` };
  }
  // Matches that overlap count too: either could be the one that was meant.
  if (!all && text.includes(old, text.indexOf(old) + 1)) {
    const problem = `contains old ${Math.max(count, 2)} times; give more of the text, or set all`;
    return { code: "conflict", problem };
  }
  const growth = count * (Buffer.byteLength(edit.new) - Buffer.byteLength(old));
  if (bytes.length + growth > MAX_EDIT_BYTES) {
    return { code: "payload_too_large", problem: `would be over ${MAX_EDIT_BYTES} bytes` };
  }
  // Not `replaceAll`, which gives "$&" a meaning.
  return move(new TextEncoder().encode(text.split(old).join(edit.new))) as Uint8Array;
}
