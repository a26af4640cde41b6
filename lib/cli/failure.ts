import { CommanderError } from "commander";
import { PrimitivesError } from "@/lib/client";
import { printable } from "./output";

const EXIT = { failed: 1, badInput: 2, notFound: 3, notAllowed: 4, conflict: 5, unreachable: 6 };

const EXIT_BY_STATUS: Record<number, number> = {
  0: EXIT.unreachable,
  400: EXIT.badInput,
  401: EXIT.notAllowed,
  403: EXIT.notAllowed,
  404: EXIT.notFound,
  409: EXIT.conflict,
  412: EXIT.conflict,
  413: EXIT.badInput,
};

const HINTS: Record<string, string> = {
  unreachable: "Start a server with `primitives serve`, or name yours in PRIMITIVES_URL.",
  unauthorized:
    "Put a key in PRIMITIVES_API_KEY. An owner who has lost theirs can run `primitives keys recover`.",
};

/** Bad input that the CLI finds itself, in the shape of the API's own error. */
export function usageError(message: string): PrimitivesError {
  return new PrimitivesError("invalid_request", message, 400);
}

export function explain({ code, message }: PrimitivesError): string {
  return `${printable(message)} [${code}]${code in HINTS ? `\n${HINTS[code]}` : ""}`;
}

/** Tells the user, and returns the exit code. */
export function reportFailure(error: unknown, asJson: boolean): number {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT.badInput;
  const { code = "failed", message } = error as NodeJS.ErrnoException;
  if (asJson) console.error(JSON.stringify({ error: { code, message } }));
  else if (!(error instanceof PrimitivesError)) console.error(`error: ${printable(message)}`);
  else console.error(`error: ${explain(error)}`);
  return (error instanceof PrimitivesError && EXIT_BY_STATUS[error.status]) || EXIT.failed;
}
