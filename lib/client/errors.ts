import { ERROR_STATUS } from "@/lib/core/errors";
import type { ErrorAnswer } from "./generated/types";

/** The API's codes, `unreachable` for no answer, and `bad_answer` for one that is not the API's. */
export type ErrorCode = ErrorAnswer["error"]["code"] | "unreachable" | "bad_answer";

export class PrimitivesError<Code extends ErrorCode = ErrorCode> extends Error {
  override readonly name = "PrimitivesError";
  /** How long the server asked the caller to wait before trying again. */
  retryAfterMs?: number;

  constructor(
    readonly code: Code,
    message: string,
    /** The HTTP status, or 0 if no answer came. */
    readonly status = 0,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Whether a call failed with one of these codes. */
export function hasCode<Code extends ErrorCode>(
  error: unknown,
  ...codes: Code[]
): error is PrimitivesError<Code> {
  return error instanceof PrimitivesError && codes.includes(error.code);
}

/** A proxy in front of the server may answer with anything. */
export function errorOfAnswer(status: number, text: string): PrimitivesError {
  try {
    const { code, message } = (JSON.parse(text) as ErrorAnswer).error;
    if (code && message) return new PrimitivesError(code, message, status);
  } catch {}
  const message = `the answer, with status ${status}, is not from a Primitives server; check the URL`;
  return new PrimitivesError("bad_answer", message, status);
}

/** The last event of a stream that has failed. It has no status, so it gets its code's usual one. */
export function errorOfEvent(data: string): PrimitivesError {
  const { code, message } = (JSON.parse(data) as ErrorAnswer).error;
  return new PrimitivesError(code, message, ERROR_STATUS[code]);
}

/** The system's name for a network failure, which `fetch` keeps a level down. */
export function systemCode(error: unknown): string | undefined {
  const { code, cause } = Object(error);
  return (cause && systemCode(cause)) ?? code;
}

export function unreachable(origin: string, cause: unknown): PrimitivesError {
  const reason = systemCode(cause) ?? (cause as Error).message;
  return new PrimitivesError("unreachable", `no answer from ${origin} (${reason})`, 0, { cause });
}
