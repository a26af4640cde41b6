import { Pace } from "@/lib/core/pace";
import { CellCache, type Staged } from "@/lib/store/cell-cache";
import type { Query } from "@/lib/store/query";
import type { Cell, CellKey, Reader } from "@/lib/store/store";
import { Connection } from "./connection";

const MAX_IDLE_CONNECTIONS = 2;
const ROWS_PER_LOOK_AT_CLOCK = 8;

/** An open read transaction. */
class ReadView implements Reader {
  users = 0;

  constructor(
    readonly connection: Connection,
    readonly cells: CellCache,
  ) {
    connection.command("BEGIN");
    // A transaction only fixes its view at its first read.
    connection.command("PRAGMA schema_version");
  }

  async all<Params, Row>(query: Query<Params, Row>, params: Params): Promise<Row[]> {
    return this.connection.all(query, params);
  }

  async one<Params, Row>(query: Query<Params, Row>, params: Params): Promise<Row | undefined> {
    return this.connection.one(query, params);
  }

  async oneEach<Params, Row>(
    query: Query<Params, Row>,
    list: readonly Params[],
  ): Promise<(Row | undefined)[]> {
    // The rows can be large.
    const pace = new Pace();
    const rows: (Row | undefined)[] = [];
    for (const params of list) {
      if (rows.length % ROWS_PER_LOOK_AT_CLOCK === 0) await pace.breathe();
      rows.push(this.connection.one(query, params));
    }
    return rows;
  }

  load<Key extends CellKey, Value>(cell: Cell<Key, Value>, key: Key): Promise<Value> {
    return this.cells.load(this, cell, key);
  }
}

/** All reads that begin between two commits share one transaction, and the cells it loaded. */
export class Readers {
  private current: ReadView | undefined;
  /** Those of the current view, or else of the next. */
  private cells = new CellCache();
  private readonly idle: Connection[] = [];

  constructor(private readonly file: string) {}

  async read<T>(work: (tx: Reader) => Promise<T>): Promise<T> {
    const view = this.hold();
    view.users++;
    view.cells.trim();
    try {
      return await work(view);
    } catch (error) {
      // A failure of the engine must not be remembered in a cell.
      if (view === this.current && (error as Error).name === "SqliteError") this.retire();
      throw error;
    } finally {
      view.users--;
      this.endIfUnused(view);
    }
  }

  /** Has reads see the store as it is now, until `retire`. */
  hold(): ReadView {
    this.current ??= new ReadView(this.idle.pop() ?? new Connection(this.file), this.cells);
    return this.current;
  }

  /** Makes later reads begin anew. Told all that has happened to cells, it keeps the others. */
  retire(cellChanges?: readonly Staged[]): void {
    const view = this.current;
    if (cellChanges && !view?.users) this.cells.advance(cellChanges);
    else this.cells = new CellCache();
    this.current = undefined;
    if (view) this.endIfUnused(view);
  }

  close(): void {
    this.retire();
    for (const connection of this.idle.splice(0)) connection.database.close();
  }

  private endIfUnused(view: ReadView): void {
    if (view.users > 0 || view === this.current) return;
    const { connection } = view;
    if (connection.database.inTransaction) connection.command("COMMIT");
    if (this.idle.length < MAX_IDLE_CONNECTIONS) this.idle.push(connection);
    else connection.database.close();
  }
}
