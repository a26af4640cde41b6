import { existsSync } from "node:fs";
import { join } from "node:path";
import { ApiError } from "@/lib/core/errors";
import { Turns } from "@/lib/core/turns";
import { readData } from "@/lib/primitives/data";
import { primitiveCell } from "@/lib/store/queries/primitives";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import { type App, defineService } from "@/lib/workspace/app";
import { Mirror, type Read } from "./mirror";
import type { Handle } from "./shelf";
import { IndexError, IndexWorker } from "./worker-client";

/** The data that an index mirrors. */
export interface Source {
  /** Starts with the primitive's id. */
  name: string;
  /** The name of an index that is likely to hold nearly the same. */
  relative: string | undefined;
  read: Read;
}

export function sourceOf(ctx: { app: App; primitive: PrimitiveRow; snapshot?: string }): Source {
  const { id, source_id } = ctx.primitive;
  const read: Read = (work) => readData(ctx, work);
  // All its snapshots share one index, which catches up with whichever is asked about.
  if (ctx.snapshot) return { name: id + OF_SNAPSHOTS, relative: id, read };
  return { name: id, relative: source_id ?? undefined, read };
}

const ID_CHARS = 26;
const OF_SNAPSHOTS = "-past";

/** The search indexes, which are a cache: any of them can be dropped at any time. */
class Indexes {
  private readonly folder: string;
  private readonly model: string;
  private readonly worker: IndexWorker;
  private readonly turns = new Turns();
  private readonly behind = new Set<string>();

  constructor(private readonly app: App) {
    this.folder = join(app.dataDir, "cache", "memory");
    this.model = app.embeddings?.model ?? "";
    const script = join(app.workersDir, "memory-index.worker.js");
    this.worker = new IndexWorker(script, { folder: this.folder, model: this.model });
  }

  /** Runs `work` on an index that is up to date, building or repairing it first if need be. */
  use<T>(source: Source, work: (worker: IndexWorker, handle: Handle) => Promise<T>): Promise<T> {
    const { name, relative, read } = source;
    const attempt = async (startFrom?: string): Promise<T> => {
      const handle = { name, position: await this.worker.call("position", name, startFrom) };
      await new Mirror(this.worker, handle, read, this.model).catchUp();
      return work(this.worker, handle);
    };
    return this.turns.take(name, () =>
      attempt(relative).catch((error) => {
        if (!(error instanceof IndexError)) throw error;
        this.app.log.warn({ err: error, index: name }, "rebuilding a memory index");
        return attempt();
      }),
    );
  }

  catchUpLater(primitive: PrimitiveRow): void {
    const source = sourceOf({ app: this.app, primitive });
    if (this.behind.has(source.name)) return;
    this.behind.add(source.name);
    // One waiting catch-up is enough, since it will take in whatever is written until it begins.
    this.turns
      .take(source.name, async () => this.behind.delete(source.name))
      .then(() => this.use(source, async () => {}))
      .catch((error) => this.report(error));
  }

  dropLater(id: string): void {
    for (const name of [id, id + OF_SNAPSHOTS]) {
      this.turns
        .take(name, () => this.worker.call("drop", name))
        .catch((error) => this.report(error));
    }
  }

  /** Drops the indexes of primitives that are gone, and unused ones that take too much disk. */
  async *prune(): AsyncGenerator<void> {
    if (!existsSync(this.folder)) return;
    for (const name of await this.worker.call("trim")) {
      const id = name.slice(0, ID_CHARS);
      const primitive = await this.app.store.read((tx) => tx.load(primitiveCell, id));
      if (!primitive) await this.worker.call("drop", name);
      yield;
    }
  }

  close(): Promise<void> {
    return this.worker.close();
  }

  /** A primitive may be paused or deleted at any time, which is no fault. */
  private report(error: unknown): void {
    if (error instanceof ApiError || this.app.stopping.aborted) return;
    this.app.log.warn({ err: error }, "could not update a memory index");
  }
}

export const indexes = defineService("memory indexes", (app) => new Indexes(app));
