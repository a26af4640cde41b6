// A database in the history engine: a root, one record for each page, and the pages' stamps.
import { sortableNumber } from "@/lib/core/key-order";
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

/** Puts a commit in place of the database whose root is `before`. It is `SlicedWork`. */
export async function* storeCommit(
  first: Draft,
  before: Root,
  { token, shape, extents, pages }: Commit,
): AsyncGenerator<void, Draft, Draft> {
  let draft = first;
  const { pageSize, pageCount } = shape;
  const bytes = shape.isBlank ? 0 : (pageCount - shape.freePages) * pageSize;
  const growth = [shape.tables - draft.totals.items, bytes - draft.totals.bytes] as const;
  if (growth[1] > 0) draft.countStored(...growth);
  else draft.count(...growth);

  for (const [page, content] of pages()) {
    await draft.head.put(pageKey(page), "", content);
    draft = yield;
  }
  for (let page = pageCount + 1; page <= before.pageCount; page++) {
    await draft.head.delete(pageKey(page));
    draft = yield;
  }
  for (const [extent, stamps] of extents) {
    await draft.head.put(extentKey(extent), stamps);
    draft = yield;
  }
  for (let extent = extentCount(pageCount); extent < extentCount(before.pageCount); extent++) {
    await draft.head.delete(extentKey(extent));
    draft = yield;
  }
  await draft.head.put(ROOT_KEY, JSON.stringify({ token, pageSize, pageCount } satisfies Root));
  return draft;
}
