import { hasCode, PrimitivesError, systemCode } from "./errors";

const FIRST_PAUSE_MS = 200;
const MAX_PAUSE_MS = 5000;
const MAX_ASKED_PAUSE_MS = 60_000;

/** Whether the same call may well succeed in a moment. */
export function isPassing(error: unknown): boolean {
  if (hasCode(error, "unreachable", "rate_limited")) return true;
  return error instanceof PrimitivesError && [502, 503, 504].includes(error.status);
}

/** Whether it is certain that the server did nothing. */
export function wasTurnedAway(error: unknown): boolean {
  return (
    hasCode(error, "rate_limited") ||
    (hasCode(error, "unreachable") && systemCode(error.cause) === "ECONNREFUSED")
  );
}

/** Ends early, without an error, if the signal aborts. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", wake);
    function wake(): void {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    }
  });
}

/**
 * Twice as long after each failure, and varied so that clients do not all return at once. That
 * comes on top of any wait that the last error asks for.
 */
export function backOff(
  earlierFailures: number,
  signal?: AbortSignal,
  error?: unknown,
): Promise<void> {
  const asked = (error instanceof PrimitivesError && error.retryAfterMs) || 0;
  const longest = Math.min(FIRST_PAUSE_MS * 2 ** earlierFailures, MAX_PAUSE_MS);
  return sleep(Math.min(asked, MAX_ASKED_PAUSE_MS) + longest * (0.5 + Math.random() / 2), signal);
}
