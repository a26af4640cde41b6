import type { BulkInsert } from "./bulk-insert";
import type { PointQuery, Query } from "./query";

export type CellKey = string | number;

/**
 * A value that transactions ask for again and again, such as a row that every write updates.
 * The store remembers it for as long as it can prove it current. Treat the value as immutable.
 */
export interface Cell<Key extends CellKey, Value> {
  name: string;
  /**
   * Reads may keep it across a commit. That is safe if only staging it, or a query that touches
   * cells, can change it.
   */
  outlivesCommits?: true;
  load(tx: Reader, key: Key): Promise<Value>;
}

/** A cell that is saved once per commit, however many writes in that commit change it. */
export interface WritableCell<Key extends CellKey, Value> extends Cell<Key, Value | undefined> {
  save(tx: Writer, key: Key, value: Value): Promise<unknown>;
}

/** One consistent view of the store. */
export interface Reader {
  all<Params, Row>(query: Query<Params, Row>, params: Params): Promise<Row[]>;
  one<Params, Row>(query: Query<Params, Row>, params: Params): Promise<Row | undefined>;
  /** `one` for each of many parameters, in a single round trip. */
  oneEach<Params, Row>(
    query: PointQuery<Params, Row>,
    list: readonly Params[],
  ): Promise<(Row | undefined)[]>;
  load<Key extends CellKey, Value>(cell: Cell<Key, Value>, key: Key): Promise<Value>;
}

/** One atomic write. Await each call before making the next. */
export interface Writer extends Reader {
  /** Resolves to the number of rows changed. */
  run<Params>(query: Query<Params, unknown>, params: Params): Promise<number>;
  /** `run` for each of many parameters, in order and in a single round trip. */
  runEach<Params>(query: Query<Params, unknown>, list: readonly Params[]): Promise<number[]>;
  /** Later loads and queries see the value, as if it were saved at once. */
  stage<Key extends CellKey, Value>(cell: WritableCell<Key, Value>, key: Key, value: Value): void;
  /**
   * Adds a row just before the commit, along with those of the other writes. Nothing in the write
   * sees it, and such rows' ids ascend in the order of commits.
   */
  defer<Row>(insert: BulkInsert<Row>, row: Row): void;
  /** Saves staged cells now, for those whose saving depends on what is about to change. */
  saveCells(): Promise<void>;
  /** Runs once this write is durable, and never if it fails. The callback must not throw. */
  afterCommit(callback: () => void): void;
}

/** The primitive whose group holds all that a write changes. */
export interface WriteScope {
  id: string;
  group_name: string;
}

/** By table, the last id that was given out. */
export type LastIds = Record<string, number>;

/** A name that no other server can hold at the same time. A server that is cut off loses it. */
export interface Lock {
  /** Fails if the lock is lost. Otherwise, its next holder waits for this write to end. */
  confirm(tx: Writer): Promise<void>;
  release(): void;
}

/** The other servers of a shared store. */
export interface Peers {
  /** Fails with 503 while this server is cut off from the store. It costs no round trip. */
  requireContact(): void;
  /** Lets the others count this server among those with a trait. It can have one. */
  declare(trait: string): Promise<void>;
  count(trait?: string): Promise<number>;
  /** This server must not be holding the name, or waiting for it. */
  lock(name: string): Promise<Lock>;
  /** Gives nothing if another server holds the name. */
  tryLock(name: string): Promise<Lock | undefined>;
  /** Passes a topic to the others' listeners. It can get lost. */
  tell(topic: string): void;
  listen(listener: (topic: string) => void): void;
}

export interface Store {
  /** Whether other servers may be using it, in which case `peers` is set. */
  readonly isShared: boolean;
  readonly peers?: Peers;
  /** Whether so little disk is left that it should be kept for deletes. */
  readonly isFull?: boolean;
  /** It sees every write that was answered before this call, by any server. */
  read<T>(work: (tx: Reader) => Promise<T>): Promise<T>;
  /**
   * Resolves once the write is on disk. If `work` throws, nothing of it stays.
   * Writes run one at a time, so `work` must never wait for a client or for another write.
   * Those that give a scope may run beside those of other groups.
   */
  write<T>(work: (tx: Writer) => Promise<T>, scope?: WriteScope): Promise<T>;
  lastIds(tx: Reader): Promise<LastIds>;
  /** For a store that was filled with rows that brought their own ids. */
  setLastIds(tx: Writer, ids: LastIds): Promise<void>;
  /** Gives some free space back to the file system, and tells whether more is left. */
  reclaimSpace(): Promise<boolean>;
  close(): Promise<void>;
}
