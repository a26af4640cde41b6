import type { Cell, CellKey, Reader } from "./store";

const MAX_VALUES_PER_CELL = 10_000;

/** Loaded cells. They go by name, because Next.js bundles its own copy of each cell. */
export class CellCache {
  private readonly cells = new Map<string, Map<CellKey, Promise<unknown>>>();

  load<Key extends CellKey, Value>(tx: Reader, cell: Cell<Key, Value>, key: Key): Promise<Value> {
    const known = this.cells.get(cell.name)?.get(key) as Promise<Value> | undefined;
    if (known) return known;
    const loading = cell.load(tx, key);
    this.set(cell.name, key, loading);
    return loading;
  }

  set(name: string, key: CellKey, value: Promise<unknown>): void {
    const values = this.cells.get(name);
    if (values) values.set(key, value);
    else this.cells.set(name, new Map([[key, value]]));
  }

  /** Bounds its memory. Call it only while nothing is staged. */
  trim(): void {
    for (const values of this.cells.values()) if (values.size > MAX_VALUES_PER_CELL) values.clear();
  }

  clear(): void {
    this.cells.clear();
  }
}
