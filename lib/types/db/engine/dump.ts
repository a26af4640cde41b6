import { splitStatements } from "@/lib/core/sql-split";
import { quoteName, tokenize, unquote } from "@/lib/core/sql-tokens";
import { refusal } from "@/lib/types/db/sql/classify";
import type { Connection } from "./connection";

const SCHEMA_INSERT = /^INSERT INTO "?sqlite_(?:schema|master)"?\s*\(/i;
const SEQUENCE_TABLE = /^CREATE TABLE (?:IF NOT EXISTS )?sqlite_sequence\s*\(name,\s*seq\)$/i;
const VIRTUAL_TABLE = /^CREATE\s+VIRTUAL\s+TABLE\b/i;

/**
 * Loads what `.dump` writes under `PRAGMA writable_schema=ON`, without ever turning that on for
 * the script. A dump names a virtual table by inserting into the schema table, then creates and
 * fills its shadow tables. SQLite guards those once it knows their owner, so we add it last.
 */
export class DumpLoader {
  private virtualTables: { name: string; sql: string }[] = [];
  private isOpen = false;

  constructor(private readonly connection: Connection) {}

  open(): void {
    this.isOpen = true;
  }

  /** Returns false for a statement that should run as it is. */
  take(sql: string): boolean {
    if (!this.isOpen) return false;
    if (SCHEMA_INSERT.test(sql)) this.virtualTables.push(parseSchemaInsert(sql));
    else if (SEQUENCE_TABLE.test(sql)) this.createSequenceTable();
    else return false;
    return true;
  }

  close(): void {
    const { db } = this.connection;
    const tables = this.virtualTables.splice(0);
    this.isOpen = false;
    if (tables.length === 0) return;

    const taken = db.prepare("SELECT 1 FROM sqlite_schema WHERE name = ? COLLATE NOCASE");
    this.connection.withWritableSchema(() => {
      for (const { name, sql } of tables) {
        if (taken.get(name)) throw refusal(`table ${name} already exists`);
        db.prepare("INSERT INTO sqlite_schema VALUES ('table', ?, ?, 0, ?)").run(name, name, sql);
      }
      const version = db.pragma("schema_version", { simple: true }) as bigint;
      db.exec(`PRAGMA schema_version = ${version + 1n}`);
    });
    // Fails the call if the schema no longer loads, or a table lacks its module or shadow tables.
    for (const { name } of tables) db.prepare(`SELECT * FROM main.${quoteName(name)}`);
  }

  /** SQLite makes `sqlite_sequence` for the first table that needs it, and never drops it. */
  private createSequenceTable(): void {
    const name = quoteName(crypto.randomUUID());
    this.connection.db.exec(
      `CREATE TABLE ${name} (id INTEGER PRIMARY KEY AUTOINCREMENT); DROP TABLE ${name}`,
    );
  }
}

function parseSchemaInsert(insert: string): { name: string; sql: string } {
  const strings = [...tokenize(insert)].filter(({ kind }) => kind === "string");
  const [type, name, , sql = "", extra] = strings.map((token) => unquote(insert, token));
  const [, secondStatement] = splitStatements(sql);
  if (type !== "table" || !name || !VIRTUAL_TABLE.test(sql) || extra || secondStatement) {
    throw refusal("a script may add only virtual tables to sqlite_schema, as .dump does");
  }
  return { name, sql };
}
