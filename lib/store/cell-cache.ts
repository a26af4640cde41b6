import type { Cell, CellKey, Reader, WritableCell } from "./store";

const MAX_VALUES_PER_CELL = 10_000;
const ADDITIONS_PER_TRIM = 100;

/** A value that a write has given to a cell. */
export interface Staged {
  cell: WritableCell<CellKey, unknown>;
  key: CellKey;
  value: Promise<unknown>;
}

interface Loaded {
  outlivesCommits: boolean;
  values: Map<CellKey, Promise<unknown>>;
}

/** Loaded cells. They go by name, because Next.js bundles its own copy of each cell. */
export class CellCache {
  private readonly cells = new Map<string, Loaded>();
  private additions = 0;

  load<Key extends CellKey, Value>(tx: Reader, cell: Cell<Key, Value>, key: Key): Promise<Value> {
    const known = this.cells.get(cell.name)?.values.get(key) as Promise<Value> | undefined;
    if (known) return known;
    const loading = cell.load(tx, key);
    this.add(cell, key, loading);
    return loading;
  }

  set({ cell, key, value }: Staged): void {
    this.add(cell, key, value);
  }

  /** Brings it past a commit that changed no cell but by staging these. */
  advance(staged: readonly Staged[]): void {
    for (const change of staged) this.set(change);
    for (const { outlivesCommits, values } of this.cells.values()) {
      if (!outlivesCommits) values.clear();
    }
    this.trim();
  }

  /** Bounds its memory. Call it only while nothing is staged. */
  trim(): void {
    if (this.additions < ADDITIONS_PER_TRIM) return;
    this.additions = 0;
    for (const { values } of this.cells.values()) {
      if (values.size > MAX_VALUES_PER_CELL) values.clear();
    }
  }

  clear(): void {
    this.cells.clear();
  }

  private add(
    { name, outlivesCommits }: Cell<never, unknown>,
    key: CellKey,
    value: Promise<unknown>,
  ): void {
    let loaded = this.cells.get(name);
    if (!loaded) {
      loaded = { outlivesCommits: outlivesCommits === true, values: new Map() };
      this.cells.set(name, loaded);
    }
    loaded.values.set(key, value);
    this.additions++;
  }
}
