// biome-ignore lint/style/noRestrictedImports: this engine runs users' SQL, and is not the store
import Database from "better-sqlite3";
import { LRUCache } from "lru-cache";
import { ApiError } from "@/lib/core/errors";
import { GIB, MAX_DB_BYTES } from "@/lib/core/limits";
import { refusal } from "@/lib/types/db/sql/classify";
import { pragmaEffect } from "@/lib/types/db/sql/pragmas";

export type Statement = Database.Statement<unknown[], unknown>;

const PAGE_CACHE_KIB = 4096;
const CACHED_SQL_CHARS = 64 * 1024;

/** A database without a file, for asking SQLite itself. */
export const scratch = new Database(":memory:").defaultSafeIntegers();

const BARRED_PRAGMA_TABLES = (scratch.pragma("pragma_list") as { name: string }[])
  .filter(({ name }) => pragmaEffect(name, false) !== "read")
  .map(({ name }) => `pragma_${name}`);

/** A connection on which it is safe to run the statements that `classify` allows. */
export class Connection {
  readonly db: Database.Database;
  private readonly statements = new LRUCache<string, Statement>({
    max: 128,
    maxSize: CACHED_SQL_CHARS,
    sizeCalculation: (_statement, sql) => sql.length,
  });
  private readOnly = false;
  private canResetCounters = false;
  /** Whether `last_insert_rowid()` and `changes()` may tell of an earlier call. */
  private countersUsed = false;

  constructor(file: string) {
    this.db = new Database(file, { fileMustExist: true }).defaultSafeIntegers();
    try {
      this.configure();
      this.barFunctions();
    } catch (error) {
      this.db.close();
      throw error;
    }
  }

  prepare(sql: string): Statement {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.db.prepare(sql);
      if (statement.reader) statement.raw();
      this.statements.set(sql, statement);
    }
    return statement;
  }

  /** The first row of one of our own queries. */
  row<Row extends unknown[]>(sql: string, ...params: unknown[]): Row {
    return this.prepare(sql).get(...params) as Row;
  }

  /** Readies the connection for a new caller. */
  startCall(mayWrite: boolean): void {
    if (this.countersUsed) this.resetCounters();
    this.setReadOnly(!mayWrite);
  }

  beforeWrite(): void {
    this.countersUsed = true;
  }

  /** Lifts SQLite's own guard on its schema table. Users' SQL must never run in `work`. */
  withWritableSchema(work: () => void): void {
    this.db.unsafeMode(true).exec("PRAGMA writable_schema = ON");
    try {
      work();
    } finally {
      this.db.exec("PRAGMA writable_schema = RESET").unsafeMode(false);
    }
  }

  private configure(): void {
    // The file is a cache, so it needs no syncing. Its log is how we learn what a call changed.
    this.db.exec(`
      PRAGMA synchronous = OFF;
      PRAGMA journal_mode = WAL;
      PRAGMA wal_autocheckpoint = 0;
      PRAGMA cache_size = -${PAGE_CACHE_KIB};
      PRAGMA secure_delete = FAST;
      PRAGMA cell_size_check = ON`);
    const pageSize = Number(this.db.pragma("page_size", { simple: true }));
    this.db.exec(`PRAGMA max_page_count = ${MAX_DB_BYTES / pageSize}`);
  }

  /** Replacing them covers uses that no look at a statement could see, as in an imported view. */
  private barFunctions(): void {
    for (const name of BARRED_PRAGMA_TABLES) {
      this.db.table(name, {
        columns: [name.slice("pragma_".length)],
        parameters: ["argument"],
        // biome-ignore lint/correctness/useYield: the driver takes only generators
        *rows() {
          throw refusal(`${name} is not allowed`);
        },
      });
    }
    // Its two forms give out and take in raw pointers.
    this.db.function("fts3_tokenizer", (_name) => barTokenizer());
    this.db.function("fts3_tokenizer", (_name, _pointer) => barTokenizer());
  }

  private setReadOnly(readOnly: boolean): void {
    if (readOnly === this.readOnly) return;
    this.db.exec(`PRAGMA query_only = ${readOnly}`);
    this.readOnly = readOnly;
  }

  /**
   * Only an insert sets the last rowid. The table for it has a reserved name, so that users
   * cannot drop or alter it, and can hold nothing but 0.
   */
  private resetCounters(): void {
    this.setReadOnly(false);
    if (!this.canResetCounters) {
      this.withWritableSchema(() =>
        this.db.exec("CREATE TEMP TABLE sqlite_call (id INTEGER PRIMARY KEY CHECK (id = 0))"),
      );
      this.db.exec("PRAGMA temp.journal_mode = MEMORY");
      this.canResetCounters = true;
    }
    this.prepare("REPLACE INTO temp.sqlite_call VALUES (0)").run();
    this.prepare("DELETE FROM temp.sqlite_call WHERE 0").run();
    this.countersUsed = false;
  }
}

/** Runs `work`, turning what SQLite says about the caller's SQL into an API error. */
export function translating<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    // The driver throws RangeError for a value that is too large to bind.
    if (error instanceof RangeError) throw refusal(error.message);
    if (!(error instanceof Database.SqliteError) || error.code.startsWith("SQLITE_IOERR")) {
      throw error;
    }
    if (error.code !== "SQLITE_FULL") throw refusal(error.message);
    const limit = `${MAX_DB_BYTES / GIB} GiB`;
    throw new ApiError("storage_full", `the disk is full, or the database would pass ${limit}`);
  }
}

function barTokenizer(): never {
  throw refusal("fts3_tokenizer is not allowed");
}
