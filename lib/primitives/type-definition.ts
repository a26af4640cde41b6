import type { RawJson } from "@/lib/core/json";
import type { Page } from "@/lib/core/pages";
import type { PrimitiveType, Tool } from "@/lib/core/tools";
import type { View } from "@/lib/history/view";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import type { Writer } from "@/lib/store/store";
import { type App, defineService, type Job } from "@/lib/workspace/app";
import type { BlobHold } from "./content/blobs";
import type { Draft } from "./draft";
import type { Slot } from "./items";
import type { SlicedWork } from "./large-write";
import type { PrimitiveContext } from "./rows";
import type { Difference, Merge, MergeResult, ReadDiff } from "./time-travel/schemas";

/** Runs one short read of a view that does not change between reads. */
export type ReadPinned = <T>(work: (view: View) => Promise<T>) => Promise<T>;

export interface ExportJob {
  app: App;
  primitive: PrimitiveRow;
  read: ReadPinned;
  /** When the view was taken. */
  now: number;
  /** Where the SQLite file goes. */
  path: string;
  signal: AbortSignal;
}

export interface ImportJob {
  app: App;
  primitive: PrimitiveRow;
  /** The upload, which starts as a SQLite file does. It is there until the import ends. */
  path: string;
  /** Keeps the blobs that it stores until the import ends. */
  hold: BlobHold;
}

export interface Importer {
  tool: Tool;
  maxBytes: number;
  /** Checks the file, outside any write, and returns the work that fills the empty primitive. */
  prepare(job: ImportJob): Promise<SlicedWork<Draft>>;
}

export interface Merger {
  /** The type's read, write and delete tools. */
  tools: readonly Tool[];
  run(ctx: PrimitiveContext, input: Merge): Promise<MergeResult>;
}

/** All that the lifecycle knows of a type. Hooks run inside the write that they belong to. */
export interface TypeDefinition {
  name: PrimitiveType;
  /** What stats and export need. */
  readTool: Tool;
  /** What diff and watch need. */
  listTools: readonly Tool[];
  /** Only an account key may read its data at a snapshot. */
  hasPrivateSnapshots?: boolean;
  diff(ctx: PrimitiveContext, query: ReadDiff): Promise<Page<Difference> | RawJson>;
  merge?: Merger;
  export?(job: ExportJob): Promise<void>;
  import?: Importer;
  /** For stats, where it is not the count in the totals. */
  countItems?(view: View, now: number): Promise<number>;
  /** Removes expired items, if more than `removeItems` is needed. */
  removeExpired?(draft: Draft, slots: readonly Slot[]): Promise<unknown>;
  /** The draft is the new copy. */
  afterFork?(draft: Draft, source: PrimitiveRow): Promise<void>;
  /** The draft holds the data that the primitive has gone back to. */
  afterRestore?(draft: Draft): Promise<void>;
  /** Lets go of whatever the type keeps outside the primitive's head and snapshots. */
  beforeDelete?(tx: Writer, app: App, primitive: PrimitiveRow): Promise<void>;
  jobs?: Job[];
}

const registry = defineService("types", () => new Map<PrimitiveType, TypeDefinition>());

export function registerTypes(app: App, types: readonly TypeDefinition[]): void {
  for (const type of types) registry(app).set(type.name, type);
}

export function typeNamed(app: App, name: PrimitiveType): TypeDefinition {
  return registry(app).get(name) as TypeDefinition;
}
