// Users' own bytes over HTTP: uploads in, and downloads out with their conditions and ranges.
import { posix } from "node:path";
import { create as contentDisposition } from "content-disposition";
import parseRange from "range-parser";
import { ApiError } from "@/lib/core/errors";
import { MAX_CONTENT_TYPE_CHARS } from "@/lib/core/limits";
import { isKnown, matchesStrongly, requireUnchanged } from "@/lib/primitives/content/conditions";
import { type Download, started } from "@/lib/primitives/content/read";
import type { Upload } from "@/lib/primitives/upload";
import type { ByteRange } from "@/lib/store/blobs/blob-store";
import type { Incoming } from "./definition";
import { type Headers, Reply } from "./reply";

/** They share the console's origin, so a page among them runs no script and loads nothing. */
const SANDBOX =
  "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src 'self'";

export const DOWNLOAD_HEADERS = {
  Range: "One range of bytes, such as `bytes=0-1023`.",
  "If-Range": "Send the range only if the content has this ETag, and else all of it.",
  "If-Match": "Fail with 412 unless the content has this ETag.",
  "If-None-Match": "Answer 304 if the content has this ETag.",
  "If-Unmodified-Since": "Fail with 412 if the content was written after this date.",
};

export const WRITE_CONDITIONS = {
  "If-Match": "Only if the content has this ETag.",
  "If-None-Match": "With `*`, only if there is no such content yet.",
  "If-Unmodified-Since": "Only if the content was not written after this date.",
};

export function uploadOf(request: Incoming): Upload {
  return {
    size: Number(request.headers["content-length"] ?? 0),
    maxBytes: request.maxBodyBytes,
    stream: () => request.stream(),
  };
}

/** An upload that is to be kept byte for byte, with the type that its sender meant, if any. */
export function contentUploadOf(request: Incoming): Upload & { contentType?: string } {
  const { "content-type": type = "", "content-encoding": encoding = "identity" } = request.headers;
  if (encoding.toLowerCase() !== "identity") {
    throw new ApiError(
      "invalid_request",
      "Content-Encoding: send the bytes as they are to be kept",
    );
  }
  if (request.headers["content-range"]) {
    throw new ApiError("invalid_request", "Content-Range: an upload cannot be sent in parts");
  }
  if (/^multipart\/form-data/i.test(type)) {
    throw new ApiError("invalid_request", "Content-Type: send the bytes themselves, not a form");
  }
  if (type.length > MAX_CONTENT_TYPE_CHARS || /[^ -~]/.test(type)) {
    const problem = `must be at most ${MAX_CONTENT_TYPE_CHARS} characters of printable ASCII`;
    throw new ApiError("invalid_request", `Content-Type: ${problem}`);
  }
  // It is what curl calls any body that it is not told the type of.
  const isMeant = type !== "" && type !== "application/x-www-form-urlencoded";
  return { ...uploadOf(request), contentType: isMeant ? type : undefined };
}

/** As HTTP allows, a malformed range, several, or one of empty content get the whole content. */
function rangeWanted(
  { method, headers }: Incoming,
  { size, etag }: Download,
): ByteRange | undefined {
  const { range = "", "if-range": ifRange = etag } = headers;
  const [isOne, first, last] = /^bytes=(\d*)-(\d*)$/i.exec(range) ?? [];
  // A date never counts as a match: content can change twice in a second, and restores go back.
  if (!isOne || method !== "GET" || size === 0 || !matchesStrongly(ifRange, etag)) return undefined;
  // The library refuses a suffix that is longer than the content, which asks for all of it.
  const ranges = parseRange(size, first === "" && Number(last) > size ? "bytes=0-" : range);
  if (ranges === -1) {
    throw new ApiError("range_not_satisfiable", `Range: the content has ${size} bytes`, {
      headers: { "content-range": `bytes */${size}` },
    });
  }
  return ranges === -2 ? undefined : ranges[0];
}

export async function contentReply(request: Incoming, download: Download): Promise<Reply> {
  const { size, etag } = download;
  requireUnchanged(request.headers, download, "the content");
  const headers: Headers = {
    ...download.headers,
    etag,
    "last-modified": new Date(download.updatedAt).toUTCString(),
    "cache-control": "private, no-cache",
    "x-content-type-options": "nosniff",
    "content-security-policy": SANDBOX,
    // The console's cookie would otherwise let a page on another port embed them.
    "cross-origin-resource-policy": "same-origin",
    // Also in a 304, since they can change while the bytes stay the same.
    "content-type": download.contentType,
    "content-disposition": contentDisposition(posix.basename(download.key), { type: "inline" }),
  };
  if (isKnown(request.headers, etag)) return new Reply(304, headers);
  if (download.isExcerpt) return new Reply(200, headers, await started(download.open()));

  const range = rangeWanted(request, download);
  headers["accept-ranges"] = "bytes";
  headers["content-length"] = String(range ? range.end - range.start + 1 : size);
  if (range) headers["content-range"] = `bytes ${range.start}-${range.end}/${size}`;
  const body = request.method === "HEAD" ? undefined : await started(download.open(range));
  return new Reply(range ? 206 : 200, headers, body);
}
