import type { BulkInsert } from "./bulk-insert";
import type { CellCache, Staged } from "./cell-cache";
import type { Query } from "./query";
import type { Cell, CellKey, WritableCell, Writer } from "./store";

/** An engine's connection, with a transaction open on it. Statements run in the order given. */
export interface Transaction {
  all<Params, Row>(query: Query<Params, Row>, params: Params): Row[] | Promise<Row[]>;
  one<Params, Row>(
    query: Query<Params, Row>,
    params: Params,
  ): Row | undefined | Promise<Row | undefined>;
  run<Params>(query: Query<Params, unknown>, params: Params): number | Promise<number>;
  oneEach<Params, Row>(
    query: Query<Params, Row>,
    list: readonly Params[],
  ): (Row | undefined)[] | Promise<(Row | undefined)[]>;
  runEach<Params>(
    query: Query<Params, unknown>,
    list: readonly Params[],
  ): number[] | Promise<number[]>;
  /** `run` with no wait for the answer. If it fails, so does the commit. */
  send<Params>(query: Query<Params, unknown>, params: Params): void;
  /** Transaction control, such as `SAVEPOINT`, with no wait either. */
  command(text: string): void;
  /** False once a failure, such as a full disk or a lost connection, has ended the transaction. */
  readonly isOpen: boolean;
}

/** A write, and the caller who waits for it. */
export interface WaitingWrite {
  work(tx: Writer): Promise<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** The writes of one commit. Each can fail alone. */
export class Batch implements Writer {
  private readonly answers: (() => void)[] = [];
  private readonly callbacks: (() => void)[] = [];
  private readonly deferred: { insert: BulkInsert<never>; row: never }[] = [];
  /** In order, with those that a later one has replaced. */
  private readonly staged: Staged[] = [];
  private savedCount = 0;
  /** What the commit does to cells. It is unknown once a query has touched them. */
  cellChanges: Staged[] | undefined = [];

  /** Cells load and save through this, since their own queries need no other cell saved. */
  private readonly direct: Writer = {
    all: async (query, params) => this.connection.all(query, params),
    one: async (query, params) => this.connection.one(query, params),
    run: async (query, params) => this.connection.run(query, params),
    oneEach: async (query, list) => this.connection.oneEach(query, list),
    runEach: async (query, list) => this.connection.runEach(query, list),
    load: (cell, key) => this.load(cell, key),
    stage: (cell, key, value) => this.stage(cell, key, value),
    defer: (insert, row) => this.defer(insert, row),
    saveCells: () => this.saveCells(),
    afterCommit: (callback) => this.afterCommit(callback),
  };

  /** `cells` outlives the batch, and must be cleared if it does not commit. */
  constructor(
    private readonly connection: Transaction,
    private readonly cells: CellCache,
  ) {}

  /** If this fails, the whole transaction must be rolled back. */
  async attempt(write: WaitingWrite): Promise<void> {
    if (this.answers.length > 0) return this.attemptInSavepoint(write);
    // The first has nothing before it to keep, and a savepoint would copy every page it changes.
    const result = await write.work(this);
    this.answers.push(() => write.resolve(result));
  }

  private async attemptInSavepoint({ work, resolve, reject }: WaitingWrite): Promise<void> {
    const callbackCount = this.callbacks.length;
    const deferredCount = this.deferred.length;
    const stagedCount = this.staged.length;
    const { savedCount } = this;
    this.connection.command("SAVEPOINT one_write");
    try {
      const result = await work(this);
      this.answers.push(() => resolve(result));
    } catch (error) {
      this.callbacks.length = callbackCount;
      this.deferred.length = deferredCount;
      this.staged.length = stagedCount;
      this.savedCount = savedCount;
      this.cells.clear();
      for (const unsaved of this.staged.slice(savedCount)) this.cells.set(unsaved);
      if (!this.connection.isOpen) throw error;
      this.connection.command("ROLLBACK TO one_write");
      this.answers.push(() => reject(error));
    }
    this.connection.command("RELEASE one_write");
  }

  /** Only once the commit is durable, even for a refused write: it saw the others. */
  answer(): void {
    for (const answer of this.answers) answer();
    for (const callback of this.callbacks) callback();
  }

  async all<Params, Row>(query: Query<Params, Row>, params: Params): Promise<Row[]> {
    if (query.touchesCells) await this.saveCells();
    return this.connection.all(query, params);
  }

  async one<Params, Row>(query: Query<Params, Row>, params: Params): Promise<Row | undefined> {
    if (query.touchesCells) await this.saveCells();
    return this.connection.one(query, params);
  }

  async run<Params>(query: Query<Params, unknown>, params: Params): Promise<number> {
    if (query.touchesCells) await this.saveCells();
    return this.connection.run(query, params);
  }

  async oneEach<Params, Row>(
    query: Query<Params, Row>,
    list: readonly Params[],
  ): Promise<(Row | undefined)[]> {
    if (query.touchesCells) await this.saveCells();
    return this.connection.oneEach(query, list);
  }

  async runEach<Params>(query: Query<Params, unknown>, list: readonly Params[]): Promise<number[]> {
    if (query.touchesCells) await this.saveCells();
    return this.connection.runEach(query, list);
  }

  load<Key extends CellKey, Value>(cell: Cell<Key, Value>, key: Key): Promise<Value> {
    return this.cells.load(this.direct, cell, key);
  }

  stage<Key extends CellKey, Value>(cell: WritableCell<Key, Value>, key: Key, value: Value): void {
    const change = { cell, key, value: Promise.resolve(value) } as Staged;
    this.staged.push(change);
    this.cells.set(change);
  }

  defer<Row>(insert: BulkInsert<Row>, row: Row): void {
    this.deferred.push({ insert: insert as BulkInsert<never>, row: row as never });
  }

  /** The last step before the commit, after `saveStaged`. */
  sendDeferred(): void {
    for (const insert of new Set(this.deferred.map(({ insert }) => insert))) {
      const rows = this.deferred.filter((other) => other.insert === insert).map(({ row }) => row);
      for (const [statement, runs] of insert.plan(rows)) {
        for (const values of runs) this.connection.send(statement, values);
      }
    }
  }

  afterCommit(callback: () => void): void {
    this.callbacks.push(callback);
  }

  /** Saves what is staged, and forgets every cell, since the next query may change any. */
  async saveCells(): Promise<void> {
    this.cellChanges = undefined;
    await this.saveStaged();
    this.cells.clear();
  }

  async saveStaged(): Promise<void> {
    // Saving one cell can stage another.
    while (this.savedCount < this.staged.length) {
      const change = this.staged[this.savedCount++] as Staged;
      const { cell, key, value } = change;
      if (this.load(cell, key) !== value) continue;
      this.cellChanges?.push(change);
      await cell.save(this.direct, key, await value);
    }
  }
}
