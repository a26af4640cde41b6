import { ApiError } from "@/lib/core/errors";
import { pg } from "./driver";

const DISK_FULL = "53100";
/** Connection, deadlock, resources, shutdown or cancel, I/O; then a standby, and a frozen holder. */
const PASSING_STATES = /^(08|40|53|57|58|25006|25P03)/;

export function unavailable(cause?: unknown): ApiError {
  const error = new ApiError("unavailable", "the database cannot be reached; try again", {
    headers: { "retry-after": "1" },
  });
  return Object.assign(error, { cause });
}

/** Whatever the driver throws that is not PostgreSQL's own answer is about the connection. */
export function translate(error: unknown): unknown {
  if (!(error instanceof pg.DatabaseError)) return unavailable(error);
  if (error.code === DISK_FULL) {
    return new ApiError("storage_full", "the database's disk is full, so nothing was written");
  }
  return PASSING_STATES.test(error.code ?? "") ? unavailable(error) : error;
}
