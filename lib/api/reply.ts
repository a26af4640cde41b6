import type { Readable } from "node:stream";
import { create as contentDisposition } from "content-disposition";
import { ApiError, diskFull } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { stringifyJson } from "@/lib/core/json";
import { MIB } from "@/lib/core/limits";
import { Pace } from "@/lib/core/pace";
import { isDiskFull } from "@/lib/store/disk-full";
import type { App } from "@/lib/workspace/app";

const LARGE_ANSWER_CHARS = 2 * MIB;

export type Headers = Record<string, string>;

/** An answer in full, for a handler that has more to say than plain data. */
export class Reply {
  constructor(
    readonly status: number,
    readonly headers: Headers,
    readonly body?: string | Buffer | Readable,
  ) {}
}

export function jsonReply(status: number, data: unknown, headers?: Headers): Reply {
  const usual = { "content-type": "application/json", "cache-control": "no-store" };
  return new Reply(status, Object.assign(usual, headers), stringifyJson(data));
}

/** Encodes `{ data: [...] }` an item at a time, since all of it would hold the thread for long. */
async function encodeInSteps({ data, ...rest }: { data: unknown[] }): Promise<Buffer> {
  const start = '{"data":[';
  const items = data.map((item, index) => `${index > 0 ? "," : ""}${stringifyJson(item)}`);
  const pieces = [start, ...items, stringifyJson({ data: [], ...rest }).slice(start.length)];
  const pace = new Pace();
  let size = 0;
  for (const piece of pieces) {
    size += Buffer.byteLength(piece);
    await pace.breathe();
  }
  const bytes = Buffer.alloc(size);
  let written = 0;
  for (const piece of pieces) {
    written += bytes.write(piece, written);
    await pace.breathe();
  }
  return bytes;
}

/** The reply for whatever a handler returns. It is a promise only if that is a very large list. */
export function replyWith(answer: unknown, status = 200): Reply | Promise<Reply> {
  if (answer instanceof Reply) return answer;
  if (answer === undefined) return new Reply(204, {});
  const reply = jsonReply(status, answer);
  const page = answer as { data: unknown[] };
  if ((reply.body as string).length < LARGE_ANSWER_CHARS || !Array.isArray(page.data)) return reply;
  return encodeInSteps(page).then((bytes) => new Reply(status, reply.headers, bytes));
}

export function downloadReply(
  contentType: string,
  { filename, size, content }: { filename: string; size?: number; content: Readable },
): Reply {
  const headers: Headers = {
    "content-type": contentType,
    "content-disposition": `attachment; filename="${filename}"`,
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
  };
  // The library leaves simple names unquoted, and the API promises quotes.
  if (!/^[\w.-]+$/.test(filename)) headers["content-disposition"] = contentDisposition(filename);
  if (size !== undefined) headers["content-length"] = String(size);
  return new Reply(200, headers, content);
}

function asApiError(app: App, error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (isDiskFull(error)) return diskFull();
  if (error instanceof Error && error.name === "AbortError") {
    return new ApiError("unavailable", "the request was cut short");
  }
  const requestId = newId();
  app.log.error({ err: error, request_id: requestId }, "request failed");
  return new ApiError("internal", `something went wrong; the server's log has it as ${requestId}`);
}

export function errorReply(app: App, error: unknown): Reply {
  const { status, code, message, headers } = asApiError(app, error);
  return jsonReply(status, { error: { code, message } }, headers);
}
