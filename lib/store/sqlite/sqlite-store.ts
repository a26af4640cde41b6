import { join } from "node:path";
import type { Logger } from "pino";
import { StartupError } from "@/lib/core/errors";
import { MIB } from "@/lib/core/limits";
import type { Reader, Store, Writer } from "@/lib/store/store";
import { Checkpointer } from "./checkpointer";
import { Connection } from "./connection";
import { DiskRoom, spendReserveIfShort } from "./disk-room";
import { lockFolder } from "./folder-lock";
import { readLastIds, writeLastIds } from "./last-ids";
import { migrateSchema } from "./migrate";
import { Readers } from "./readers";
import { WriteAheadLog } from "./write-ahead-log";
import { WriteQueue } from "./write-queue";

const MAX_IDLE_LOG_BYTES = 96 * MIB;
/** Fewer free pages than this are left for the next writes to use. */
const SPARE_PAGES = 64;
const PAGES_PER_RECLAIM = 256;

export class SqliteStore implements Store {
  readonly isShared = false;
  readonly lastIds = readLastIds;
  readonly setLastIds = writeLastIds;
  private readonly unlock: () => void;
  private readonly writer: Connection;
  private readonly readers: Readers;
  private readonly log: WriteAheadLog;
  private readonly room: DiskRoom;
  private readonly writes: WriteQueue;
  private hasReclaimed = false;

  constructor(folder: string, migrationsFolder: string, workersDir: string, logger?: Logger) {
    this.unlock = lockFolder(folder);
    const file = join(folder, "primitives.db");
    spendReserveIfShort(file);
    this.writer = new Connection(file);
    const { database } = this.writer;
    if (database.pragma("page_count", { simple: true }) === 0) {
      database.pragma("auto_vacuum = INCREMENTAL");
    }
    // Where it cannot change the mode, SQLite keeps the old one without an error.
    if (database.pragma("journal_mode = WAL", { simple: true }) !== "wal") {
      throw new StartupError(`The file system of ${folder} cannot hold a write-ahead log.`);
    }
    database.pragma("synchronous = FULL");
    database.pragma(`journal_size_limit = ${MAX_IDLE_LOG_BYTES}`);
    migrateSchema(database, migrationsFolder);
    // From here on, waiting for a lock could only mean waiting for this same thread.
    database.pragma("busy_timeout = 0");
    this.readers = new Readers(file);
    this.log = new WriteAheadLog(database, new Checkpointer(database, workersDir, logger));
    this.room = new DiskRoom(database);
    this.writes = new WriteQueue(this.writer, this.log, this.readers, this.room);
  }

  get isFull(): boolean {
    return this.room.isFull;
  }

  read<T>(work: (tx: Reader) => Promise<T>): Promise<T> {
    return this.readers.read(work);
  }

  write<T>(work: (tx: Writer) => Promise<T>): Promise<T> {
    return this.writes.write(work);
  }

  async reclaimSpace(): Promise<boolean> {
    const { database } = this.writer;
    if ((database.pragma("freelist_count", { simple: true }) as number) > SPARE_PAGES) {
      await this.write(async () =>
        database.exec(`PRAGMA incremental_vacuum(${PAGES_PER_RECLAIM})`),
      );
      this.hasReclaimed = true;
      return true;
    }
    // The file only shrinks at a checkpoint. Under load, the usual ones see to that.
    if (this.hasReclaimed && this.writes.isIdle) {
      this.hasReclaimed = !(await this.writes.between(() => this.writes.emptyLog()));
    }
    this.room.keepReserve();
    if (this.room.isCheckpointDue && this.writes.isIdle) this.log.copyBesideWrites();
    return false;
  }

  close(): Promise<void> {
    return this.writes.between(async () => {
      this.readers.close();
      await this.log.close();
      this.unlock();
    });
  }
}
