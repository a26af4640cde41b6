import { closeSync, constants, openSync, readSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import { MIB } from "@/lib/core/limits";
import type { View } from "@/lib/history/view";
import type { ReadPinned } from "@/lib/primitives/type-definition";
import type { Change } from "./engine/protocol";
import { type Commit, type Root, readExtents, readPages, readRoot } from "./pages";
import { extentCount, newToken, Stamps } from "./stamps";

const BYTES_PER_READ = 2 * MIB;

/** What one read of the store found missing from a file. */
interface Patch {
  runs: { first: number; pages: Buffer[] }[];
  extents: [extent: number, stamps: string][];
  nextExtent: number;
}

/** A stored database as a SQLite file, which knows what it holds and fetches only what it lacks. */
export class Replica {
  /** Undefined while the file is not a whole database. */
  root: Root | undefined;
  private stamps = new Stamps();
  private pageSize = 0;

  constructor(public path: string) {}

  /**
   * Makes the file the database of `root`. Nothing else may have it open. If the stored one moves
   * on meanwhile, this stops with `root` unset, and keeps what it has fetched for the next try.
   */
  async fetch(root: Root, read: ReadPinned, signal?: AbortSignal): Promise<void> {
    this.root = undefined;
    if (root.pageSize !== this.pageSize) this.stamps = new Stamps();
    this.pageSize = root.pageSize;
    this.stamps.truncate(root.pageCount);

    const file = await open(this.path, constants.O_RDWR | constants.O_CREAT, 0o600);
    try {
      await file.truncate(root.pageCount * root.pageSize);
      for (let extent = 0; extent < extentCount(root.pageCount); ) {
        const patch = await read((view) => this.findPatch(view, root, extent));
        if (!patch) return;
        await this.apply(patch, file);
        await setImmediate(undefined, { signal });
        extent = patch.nextExtent;
      }
    } finally {
      await file.close();
    }
    this.root = root;
  }

  /**
   * Takes note of what SQL changed in the file, and returns it for storing. If it is never stored,
   * no stamp in the store matches the new ones, so the next `fetch` puts these pages back.
   */
  commit(change: Change): Commit {
    const { shape, pages } = change;
    const token = newToken();
    const touched = this.stamps.apply(change, token, this.root?.pageCount ?? 0);
    this.root = { token, pageSize: shape.pageSize, pageCount: shape.pageCount };
    this.pageSize = shape.pageSize;
    const extents = new Map([...touched].map((extent) => [extent, this.stamps.get(extent)]));
    return {
      token,
      shape,
      extents,
      pagesChanged: pages.length,
      pages: () => this.contentOf(pages),
    };
  }

  /** The replica for a byte-for-byte copy of this file. */
  describeCopy(path: string): Replica {
    const { root, pageSize } = this;
    return Object.assign(new Replica(path), { root, pageSize, stamps: this.stamps.copy() });
  }

  /** Reads without the thread pool: the store's writer is waiting, and the pages are in memory. */
  private *contentOf(pages: number[]): Generator<[number, Buffer]> {
    const file = openSync(this.path, "r");
    try {
      for (const page of pages) {
        const content = Buffer.allocUnsafe(this.pageSize);
        const size = readSync(file, content, { position: (page - 1) * this.pageSize });
        if (size < this.pageSize) throw new Error(`page ${page} is missing from ${this.path}`);
        yield [page, content];
      }
    } finally {
      closeSync(file);
    }
  }

  private async findPatch(view: View, root: Root, first: number): Promise<Patch | undefined> {
    if ((await readRoot(view)).token !== root.token) return undefined;
    const patch: Patch = { runs: [], extents: [], nextExtent: extentCount(root.pageCount) };
    let bytes = 0;
    for await (const [extent, stamps] of readExtents(view, root, first)) {
      if (bytes >= BYTES_PER_READ) return { ...patch, nextExtent: extent };
      for (const run of this.stamps.missing(extent, stamps)) {
        patch.runs.push({ first: run.first, pages: await readPages(view, run) });
        bytes += (run.end - run.first) * root.pageSize;
      }
      if (stamps !== this.stamps.get(extent)) patch.extents.push([extent, stamps]);
    }
    return patch;
  }

  private async apply({ runs, extents }: Patch, file: FileHandle): Promise<void> {
    // If a write fails, these extents hold neither the old pages nor the new.
    for (const [extent] of extents) this.stamps.set(extent, "");
    for (const { first, pages } of runs) {
      const { bytesWritten } = await file.writev(pages, (first - 1) * this.pageSize);
      if (bytesWritten < pages.length * this.pageSize) {
        throw Object.assign(new Error("the disk is full"), { code: "ENOSPC" });
      }
    }
    for (const [extent, stamps] of extents) this.stamps.set(extent, stamps);
  }
}
