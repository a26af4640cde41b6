import type { Cell, CellKey, Reader } from "./store";

/** Loaded cells. They go by name, because Next.js bundles its own copy of each cell. */
export class CellCache {
  private readonly cells = new Map<string, Map<CellKey, Promise<unknown>>>();

  constructor(private readonly maxValuesPerCell = Number.POSITIVE_INFINITY) {}

  load<Key extends CellKey, Value>(tx: Reader, cell: Cell<Key, Value>, key: Key): Promise<Value> {
    const known = this.cells.get(cell.name)?.get(key) as Promise<Value> | undefined;
    if (known) return known;
    const loading = cell.load(tx, key);
    this.set(cell.name, key, loading);
    return loading;
  }

  set(name: string, key: CellKey, value: Promise<unknown>): void {
    const values = this.cells.get(name);
    if (values && values.size < this.maxValuesPerCell) values.set(key, value);
    else this.cells.set(name, new Map([[key, value]]));
  }

  clear(): void {
    this.cells.clear();
  }
}
