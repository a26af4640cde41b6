// A route's answer as a tool's result, of a size that a model can take in.
import { isUtf8 } from "node:buffer";
import { Readable } from "node:stream";
import type { CallToolResult } from "@modelcontextprotocol/server";
import type { Reply } from "@/lib/api/reply";
import { parseJson, RawJson, stringifyJson } from "@/lib/core/json";
import { MAX_MCP_RESULT_CHARS } from "@/lib/core/limits";

/** The fields of answers that hold users' data, or numbers that parsing could round. */
const DATA_FIELDS = new Set(["body", "value", "rows", "text", "metadata", "last_insert_rowid"]);
const KEPT_FIELD_CHARS = 100;
const CONTENT_FACTS = /^(?:content-type|etag|x-(?!content-type-options).*)$/;

/** As text alone: a client would parse structured content, and round large integers. */
export function textResult(...texts: string[]): CallToolResult {
  return { content: texts.map((text) => ({ type: "text", text })) };
}

function sliceFrom(text: string, offset: number): string {
  const part = text.slice(offset, offset + MAX_MCP_RESULT_CHARS);
  return /[\ud800-\udbff]$/.test(part) ? part.slice(0, -1) : part;
}

/** For a call that can be made again. */
export function readResult(json: string, offset: number): CallToolResult {
  const part = sliceFrom(json, offset);
  const end = offset + part.length;
  if (end >= json.length) return textResult(part);
  return textResult(
    part,
    `Cut short at character ${end} of ${json.length}. Ask for less, or repeat the call with "offset": ${end} for the next part.`,
  );
}

function withoutLongData(value: unknown): unknown {
  if (value instanceof RawJson) {
    return value.text.length > KEPT_FIELD_CHARS ? { omitted_chars: value.text.length } : value;
  }
  if (Array.isArray(value)) return value.map(withoutLongData);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, member]) => [name, withoutLongData(member)]),
  );
}

/** For a call that must not be made again. Ids and receipts outlast the data, which a read can get. */
export function writeResult(json: string): CallToolResult {
  if (json.length <= MAX_MCP_RESULT_CHARS) return textResult(json);
  return textResult(
    sliceFrom(stringifyJson(withoutLongData(parseJson(json, DATA_FIELDS))), 0),
    "The call succeeded, so do not repeat it. Its answer was too long and is shortened. " +
      "Get what is omitted with a read, such as queue.get for a job's body.",
  );
}

/** One byte more than a result holds, if there is that much, which tells that it goes on. */
async function readPart({ body = "" }: Reply, skip: number): Promise<Buffer> {
  const parts: Buffer[] = [];
  let at = -skip;
  for await (const chunk of body instanceof Readable ? body : [Buffer.from(body)]) {
    if (at + chunk.length > 0) parts.push(chunk.subarray(Math.max(0, -at)));
    at += chunk.length;
    if (at > MAX_MCP_RESULT_CHARS) break;
  }
  return Buffer.concat(parts).subarray(0, MAX_MCP_RESULT_CHARS + 1);
}

function wholeCharacters(bytes: Buffer): Buffer {
  let end = MAX_MCP_RESULT_CHARS;
  while (end > MAX_MCP_RESULT_CHARS - 3 && ((bytes[end] ?? 0) & 0xc0) === 0x80) end--;
  return bytes.subarray(0, end);
}

/** A file or an object: its content from `offset`, then the facts about it. */
export async function contentResult(reply: Reply, offset: number): Promise<CallToolResult> {
  // A choice of lines has no ranges, so the answer then starts at its first byte.
  const bytes = await readPart(reply, reply.status === 206 ? 0 : offset);
  const text = wholeCharacters(bytes);
  const encoding = isUtf8(text) && !text.includes(0) ? "utf8" : "base64";
  const part = encoding === "utf8" ? text : bytes.subarray(0, (MAX_MCP_RESULT_CHARS / 4) * 3);
  const facts = Object.entries(reply.headers).filter(([name]) => CONTENT_FACTS.test(name));
  const texts = [
    part.toString(encoding),
    JSON.stringify({ encoding, ...Object.fromEntries(facts) }),
  ];
  if (part.length === bytes.length) return textResult(...texts);
  const end = offset + part.length;
  return textResult(
    ...texts,
    `Cut short at byte ${end}. Repeat the call with "offset": ${end} for the next part.`,
  );
}
