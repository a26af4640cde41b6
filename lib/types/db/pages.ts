// A database in the history engine: a root, one record for each page, and the pages' stamps.
import { sortableNumber } from "@/lib/core/key-order";
import { KIB } from "@/lib/core/limits";
import type { NewEntry } from "@/lib/history/head";
import type { View } from "@/lib/history/view";
import type { Draft } from "@/lib/primitives/draft";
import type { Shape } from "./engine/protocol";
import { extentCount, type PageRun } from "./stamps";

export interface Root {
  /** Names the latest commit. Equal tokens mean equal databases. */
  token: string;
  pageSize: number;
  pageCount: number;
}

/** What one commit stores. */
export interface Commit {
  token: string;
  shape: Shape;
  /** The stamps of each extent that changed. */
  extents: Map<number, string>;
  pagesChanged: number;
  /** Called for each try at the commit. */
  pages(): Iterable<[page: number, content: Buffer]>;
}

/** Pages are stored many at a time, since on PostgreSQL each step is a round trip. */
const BYTES_PER_STEP = 256 * KIB;
const ROOT_KEY = "root";
const EMPTY: Root = { token: "", pageSize: 0, pageCount: 0 };

function pageKey(page: number): string {
  return `p${sortableNumber(page)}`;
}

function extentKey(extent: number): string {
  return `s${sortableNumber(extent)}`;
}

function numberIn(key: string): number {
  return Number.parseInt(key.slice(1), 36);
}

export async function readRoot(view: View): Promise<Root> {
  const meta = await view.getMeta(ROOT_KEY);
  return meta === undefined ? EMPTY : JSON.parse(meta);
}

/** The stamps of extents from `first` on, in order. */
export async function* readExtents(
  view: View,
  root: Root,
  first: number,
): AsyncGenerator<[extent: number, stamps: string]> {
  const end = extentCount(root.pageCount);
  const range = { start: extentKey(first), end: extentKey(end), expect: end - first };
  for await (const { key, meta } of view.scan(range)) yield [numberIn(key), meta];
}

/** Every page of the run must have been written. */
export async function readPages(view: View, { first, end }: PageRun): Promise<Buffer[]> {
  const pages: Buffer[] = [];
  const range = { start: pageKey(first), end: pageKey(end), bodies: true, expect: end - first };
  for await (const { body } of view.scan(range)) pages.push(body as Buffer);
  if (pages.length !== end - first) throw new Error(`pages ${first} to ${end} are incomplete`);
  return pages;
}

function* entriesOf({ token, shape, extents, pages }: Commit): Generator<NewEntry> {
  for (const [page, body] of pages()) yield { key: pageKey(page), meta: "", body };
  for (const [extent, meta] of extents) yield { key: extentKey(extent), meta, body: null };
  const root: Root = { token, pageSize: shape.pageSize, pageCount: shape.pageCount };
  yield { key: ROOT_KEY, meta: JSON.stringify(root), body: null };
}

/** The records that a database no longer has once it shrinks to `pageCount`. */
function* keysPast(pageCount: number, before: Root): Generator<string> {
  for (let page = pageCount + 1; page <= before.pageCount; page++) yield pageKey(page);
  for (let extent = extentCount(pageCount); extent < extentCount(before.pageCount); extent++) {
    yield extentKey(extent);
  }
}

function* inSteps<Item>(items: Iterable<Item>, size: number): Generator<Item[]> {
  const step: Item[] = [];
  for (const item of items) if (step.push(item) === size) yield step.splice(0);
  if (step.length > 0) yield step;
}

/** Puts a commit in place of the database whose root is `before`. It is `SlicedWork`. */
export async function* storeCommit(
  first: Draft,
  before: Root,
  commit: Commit,
): AsyncGenerator<void, Draft, Draft> {
  let draft = first;
  const { shape } = commit;
  const { pageSize, pageCount } = shape;
  const bytes = shape.isBlank ? 0 : (pageCount - shape.freePages) * pageSize;
  const growth = [shape.tables - draft.totals.items, bytes - draft.totals.bytes] as const;
  if (growth[1] > 0) draft.countStored(...growth);
  else draft.count(...growth);

  const step = Math.ceil(BYTES_PER_STEP / pageSize);
  for (const entries of inSteps(entriesOf(commit), step)) {
    await draft.head.putAll(entries);
    draft = yield;
  }
  for (const keys of inSteps(keysPast(pageCount, before), step)) {
    await draft.head.deleteAll(keys);
    draft = yield;
  }
  return draft;
}
