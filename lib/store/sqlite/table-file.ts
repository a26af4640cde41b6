import Database from "better-sqlite3";

/** A new SQLite file, filled row by row, as an export is. */
export class TableFile {
  private readonly database: Database.Database;

  constructor(path: string) {
    this.database = new Database(path);
    // The file is thrown away if anything fails, so it needs no journal.
    this.database.unsafeMode();
    this.database.exec("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN");
    // Gives even a file without tables its header.
    this.database.exec("PRAGMA user_version = 0");
  }

  /**
   * Creates a table from its columns' SQL definitions, and returns a function that adds a row.
   * Names and definitions are the program's own, never a user's.
   */
  createTable<Column extends string>(
    name: string,
    columns: Record<Column, string>,
    ...constraints: string[]
  ): (row: Record<Column, unknown>) => void {
    const names = Object.keys(columns) as Column[];
    const definitions = names.map((column) => `${column} ${columns[column]}`.trim());
    this.database.exec(`CREATE TABLE ${name} (${[...definitions, ...constraints].join(", ")})`);
    const insert = this.database.prepare(`INSERT INTO ${name} VALUES (${names.map(() => "?")})`);
    return (row) => void insert.run(names.map((column) => row[column]));
  }

  static async write(path: string, fill: (file: TableFile) => Promise<void>): Promise<void> {
    const file = new TableFile(path);
    try {
      await fill(file);
      file.database.exec("COMMIT");
    } finally {
      file.database.close();
    }
  }
}
