// What files and objects have in common.
import { invalid } from "./encode";
import type { CallOptions, Content, RawOptions } from "./operations";

export interface DownloadOptions extends CallOptions {
  /** Bytes from `start` to `end`, both included. */
  range?: { start: number; end?: number };
  /** The answer has status 304 and no body if the content has this ETag. */
  if_none_match?: string;
}

export interface UploadOptions extends CallOptions {
  content_type?: string;
}

export function downloadInput({ range, if_none_match, ...rest }: DownloadOptions = {}): RawOptions {
  const bytes = range && `bytes=${range.start}-${range.end ?? ""}`;
  return { ...rest, headers: { range: bytes, "if-none-match": if_none_match } };
}

export function uploadInput(
  content: Content,
  { content_type, ...rest }: UploadOptions = {},
  headers?: RawOptions["headers"],
): RawOptions {
  if (content === undefined) throw invalid("content", "is required");
  return { ...rest, content, headers: { ...headers, "content-type": content_type } };
}

export async function bytesOf(download: Promise<Response>): Promise<Uint8Array> {
  return new Uint8Array(await (await download).arrayBuffer());
}

/** Keeps a byte order mark, so that text that is read and written back is unchanged. */
export async function textOf(download: Promise<Response>): Promise<string> {
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(await bytesOf(download));
}
