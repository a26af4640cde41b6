// Users' own bytes over HTTP: uploads in, and downloads out with their conditions and ranges.
import { posix } from "node:path";
import { create as contentDisposition } from "content-disposition";
import parseRange from "range-parser";
import { ApiError } from "@/lib/core/errors";
import { MAX_CONTENT_TYPE_CHARS } from "@/lib/core/limits";
import { namesEtag } from "@/lib/primitives/content/etags";
import type { Download } from "@/lib/primitives/content/read";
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
};

export const WRITE_CONDITIONS = {
  "If-Match": "Only if the object has this ETag.",
  "If-None-Match": "With `*`, only if the object does not exist.",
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
  if (encoding !== "identity") {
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

/** As HTTP allows, a malformed range or a list of several is answered with everything. */
function rangeWanted({ headers }: Incoming, { size, etag }: Download): ByteRange | undefined {
  const { range, "if-range": ifRange = etag } = headers;
  // A date never counts as a match: content can change twice in a second, and restores go back.
  if (!range?.startsWith("bytes=") || !namesEtag(ifRange, etag)) return undefined;
  // The library refuses a suffix that is longer than the content, which asks for all of it.
  const isLongSuffix = Number(/^bytes=-(\d+)$/.exec(range)?.[1]) > size;
  const ranges = parseRange(size, isLongSuffix ? "bytes=0-" : range, { combine: true });
  if (ranges === -1) {
    throw new ApiError("range_not_satisfiable", `Range: the content has ${size} bytes`, {
      headers: { "content-range": `bytes */${size}` },
    });
  }
  return ranges !== -2 && ranges.length === 1 ? ranges[0] : undefined;
}

export function contentReply(request: Incoming, download: Download): Reply {
  const { size, etag } = download;
  const { "if-match": ifMatch = "*", "if-none-match": ifNoneMatch } = request.headers;
  if (!namesEtag(ifMatch, etag)) {
    throw new ApiError("precondition_failed", "If-Match: the content has another ETag");
  }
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
  if (ifNoneMatch && namesEtag(ifNoneMatch, etag)) return new Reply(304, headers);
  if (download.isExcerpt) return new Reply(200, headers, download.open());

  const range = rangeWanted(request, download);
  headers["accept-ranges"] = "bytes";
  headers["content-length"] = String(range ? range.end - range.start + 1 : size);
  if (range) headers["content-range"] = `bytes ${range.start}-${range.end}/${size}`;
  const body = request.method === "HEAD" ? undefined : download.open(range);
  return new Reply(range ? 206 : 200, headers, body);
}
