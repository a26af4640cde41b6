import { closeSync, fdatasync, fdatasyncSync, openSync } from "node:fs";

/**
 * After a failed sync nothing says what reached the disk, and a retry could report success falsely.
 * Ending the process lets SQLite recover from what is really there.
 */
export function endProcess(cause: Error): Promise<never> {
  return new Promise(() =>
    process.nextTick(() => {
      throw cause;
    }),
  );
}

/** A second descriptor of one of SQLite's files, for syncing it off the request thread. */
export class SyncedFile {
  private readonly descriptor: number;

  constructor(path: string) {
    this.descriptor = openSync(path, "r+");
    // A killed server may have left a commit that it never synced, and that reads would now show.
    fdatasyncSync(this.descriptor);
  }

  sync(): Promise<void> {
    return new Promise((done) =>
      fdatasync(this.descriptor, (error) => (error ? endProcess(error) : done())),
    );
  }

  /** Only once SQLite has closed the file, since this drops all of the process's locks on it. */
  close(): void {
    closeSync(this.descriptor);
  }
}
