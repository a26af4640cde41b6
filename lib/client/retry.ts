import { hasCode, PrimitivesError, systemCode } from "./errors";

const FIRST_PAUSE_MS = 200;
const MAX_PAUSE_MS = 5000;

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

/** Twice as long after each failure, and varied so that clients do not all return at once. */
export function backOff(earlierFailures: number, signal?: AbortSignal): Promise<void> {
  const longest = Math.min(FIRST_PAUSE_MS * 2 ** earlierFailures, MAX_PAUSE_MS);
  return sleep(longest * (0.5 + Math.random() / 2), signal);
}
