import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { GIB } from "@/lib/core/limits";
import type { Found, IndexEntry, Listing, Search } from "./protocol";
import { SearchIndex } from "./search-index";

export interface ShelfOptions {
  folder: string;
  /** The embeddings model whose vectors the indexes hold beside the callers' own, or "". */
  model: string;
}

/** An index, and the position that the caller last saw it at. */
export interface Handle {
  name: string;
  position: string | null;
}

type Work<Result> = (index: SearchIndex) => Result | Promise<Result>;

const MAX_OPEN_INDEXES = 64;
const MAX_OPEN_MEMORIES = 1_000_000;
const MAX_CLOSED_BYTES = 4 * GIB;
const EXTENSION = ".sqlite";

/** All index files of a server. It lives in the worker; the request thread calls its methods. */
export class Shelf {
  /** Least recently used first. */
  private readonly opened = new Map<string, SearchIndex>();
  private readonly held = new Set<string>();

  constructor(private readonly options: ShelfOptions) {}

  /** A new index starts as a copy of `relative`, if that exists: a fork has little to catch up. */
  async position(name: string, relative?: string): Promise<string | null> {
    if (relative && !this.opened.has(name) && !existsSync(this.pathOf(name))) {
      this.copy(relative, name);
    }
    const read = (): Promise<string | null> => this.hold(name, (index) => index.position());
    return read().catch(read);
  }

  compare(handle: Handle, listing: Listing): Promise<string[]> {
    return this.use(handle, (index) => index.compare(listing));
  }

  apply(handle: Handle, entries: IndexEntry[], removed: string[], position: string): Promise<void> {
    return this.use(handle, (index) => index.apply(entries, removed, position));
  }

  search(handle: Handle, search: Search): Promise<Found> {
    return this.use(handle, (index) => index.search(search));
  }

  highlights(handle: Handle, query: string, texts: string[]): Promise<[number, number][][]> {
    return this.use(handle, (index) => index.highlights(query, texts));
  }

  drop(name: string): void {
    this.close(name);
    for (const suffix of ["", "-wal", "-shm", "-partial"])
      rmSync(this.pathOf(name) + suffix, { force: true });
  }

  /** Drops the indexes that were opened longest ago while they take too much disk; names the rest. */
  trim(): string[] {
    const { folder } = this.options;
    const files = (existsSync(folder) ? readdirSync(folder) : [])
      .filter((file) => file.endsWith(EXTENSION))
      .map((file) => ({ name: file.slice(0, -EXTENSION.length), ...statSync(join(folder, file)) }))
      .sort((a, b) => b.mtimeMs - a.mtimeMs);
    const kept: string[] = [];
    let bytes = 0;
    for (const { name, size } of files) {
      const isOpen = this.opened.has(name) || this.held.has(name);
      if (!isOpen) bytes += size;
      if (isOpen || bytes <= MAX_CLOSED_BYTES) kept.push(name);
      else this.drop(name);
    }
    return kept;
  }

  closeAll(): void {
    for (const name of this.opened.keys()) this.close(name);
  }

  private use<Result>({ name, position }: Handle, work: Work<Result>): Promise<Result> {
    return this.hold(name, (index) => {
      if (index.position() !== position) throw new Error("The index was replaced while in use.");
      return work(index);
    });
  }

  /** Drops the index on any failure, so that the next try rebuilds it. */
  private async hold<Result>(name: string, work: Work<Result>): Promise<Result> {
    this.held.add(name);
    try {
      const index = this.opened.get(name) ?? (await this.open(name));
      this.opened.delete(name);
      this.opened.set(name, index);
      return await work(index);
    } catch (error) {
      this.drop(name);
      throw error;
    } finally {
      this.held.delete(name);
    }
  }

  private open(name: string): Promise<SearchIndex> {
    this.makeRoom();
    mkdirSync(this.options.folder, { recursive: true, mode: 0o700 });
    // `trim` goes by this time.
    if (existsSync(this.pathOf(name))) utimesSync(this.pathOf(name), new Date(), new Date());
    return SearchIndex.open(this.pathOf(name), this.options.model);
  }

  private makeRoom(): void {
    let memories = [...this.opened.values()].reduce((sum, each) => sum + each.documents.count, 0);
    for (const [name, index] of this.opened) {
      if (this.opened.size < MAX_OPEN_INDEXES && memories < MAX_OPEN_MEMORIES) return;
      if (this.held.has(name)) continue;
      memories -= index.documents.count;
      this.close(name);
    }
  }

  private copy(from: string, to: string): void {
    this.opened.get(from)?.checkpoint();
    // A log that a crash left behind holds part of the index.
    const log = statSync(`${this.pathOf(from)}-wal`, { throwIfNoEntry: false });
    if (log?.size || !existsSync(this.pathOf(from))) return;
    this.drop(to);
    const partial = `${this.pathOf(to)}-partial`;
    copyFileSync(this.pathOf(from), partial, constants.COPYFILE_FICLONE);
    renameSync(partial, this.pathOf(to));
  }

  private close(name: string): void {
    const index = this.opened.get(name);
    this.opened.delete(name);
    index?.close();
  }

  private pathOf(name: string): string {
    return join(this.options.folder, name + EXTENSION);
  }
}
