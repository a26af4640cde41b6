import { setImmediate } from "node:timers/promises";
import { CellCache } from "@/lib/store/cell-cache";
import type { Query } from "@/lib/store/query";
import type { Cell, CellKey, Reader } from "@/lib/store/store";
import type { Connection } from "./connection";
import type { Connections } from "./connections";
import { requireStorable } from "./statements";

/** The cases of one point query that have yet to be sent. */
interface Asked {
  list: unknown[];
  rows: Promise<unknown[]>;
}

class ReadView implements Reader {
  private readonly cells = new CellCache();
  private readonly asked = new Map<object, Asked>();

  constructor(readonly connection: Connection) {
    connection.command("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
  }

  all<Params, Row>(query: Query<Params, Row>, params: Params): Promise<Row[]> {
    return this.connection.all(query, params);
  }

  /** Readers that ask the same point query in one tick share a statement. */
  async one<Params, Row>(query: Query<Params, Row>, params: Params): Promise<Row | undefined> {
    if (!("isPoint" in query)) return this.connection.one(query, params);
    // Now, or one reader's bad value would fail them all.
    Object.values(params as object).forEach(requireStorable);
    const { list, rows } = this.asked.get(query) ?? this.gather(query);
    const place = list.push(params) - 1;
    return (await rows)[place] as Row | undefined;
  }

  oneEach<Params, Row>(
    query: Query<Params, Row>,
    list: readonly Params[],
  ): Promise<(Row | undefined)[]> {
    return this.connection.oneEach(query, list);
  }

  load<Key extends CellKey, Value>(cell: Cell<Key, Value>, key: Key): Promise<Value> {
    return this.cells.load(this, cell, key);
  }

  private gather<Params>(query: Query<Params, unknown>): Asked {
    const list: Params[] = [];
    const rows = new Promise((resolve) => process.nextTick(resolve)).then(() => {
      this.asked.delete(query);
      return this.connection.oneEach(query, list);
    });
    this.asked.set(query, { list, rows });
    return { list, rows };
  }
}

interface Party {
  readers: number;
  view: Promise<ReadView>;
}

/**
 * The reads that are waiting when a transaction begins share it, and the cells that it loads.
 * A later one cannot join, since another server may have answered a write in between.
 */
export class Readers {
  private gathering: Party | undefined;

  constructor(private readonly connections: Connections) {}

  async read<T>(work: (tx: Reader) => Promise<T>): Promise<T> {
    this.gathering ??= { readers: 0, view: this.begin() };
    const party = this.gathering;
    party.readers++;
    const view = await party.view;
    try {
      return await work(view);
    } finally {
      if (--party.readers === 0) this.end(view);
    }
  }

  private async begin(): Promise<ReadView> {
    try {
      await setImmediate();
      return new ReadView(await this.connections.take());
    } finally {
      this.gathering = undefined;
    }
  }

  private end({ connection }: ReadView): void {
    connection.command("ROLLBACK");
    this.connections.giveBack(connection);
  }
}
