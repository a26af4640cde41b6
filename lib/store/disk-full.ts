// SQLite reports a failure to grow its shared-memory file under a code of its own.
const DISK_FULL_CODES = new Set(["SQLITE_FULL", "SQLITE_IOERR_SHMSIZE", "ENOSPC", "EDQUOT"]);

export function isDiskFull(error: unknown): boolean {
  return error instanceof Error && DISK_FULL_CODES.has((error as NodeJS.ErrnoException).code ?? "");
}
