// Items are what users name: keys, files, objects, secrets, memories. Each has a version, a size
// and perhaps an expiry. Their records start with "i", and the expiry index's with "x"; any other
// letter is a type's own.
import { ApiError, quote } from "@/lib/core/errors";
import { stringifyJson } from "@/lib/core/json";
import { type KeyRange, narrowRange, prefixRange, sortableNumber } from "@/lib/core/key-order";
import type { NewEntry } from "@/lib/history/head";
import type { Body, Part, Value, View } from "@/lib/history/view";
import type { Draft } from "./draft";

export const ITEM_PREFIX = "i";
export const EXPIRY_PREFIX = "x";

export interface ItemContent<Attrs = unknown> {
  /** What it adds to the primitive's `size_bytes`. */
  size: number;
  expires_at: number | null;
  /** The type's own short, JSON-safe description, which comes with every read and scan. */
  attrs: Attrs;
  /** Null also when it was not asked for. */
  body: Body;
  /** The hash of a blob that the item keeps from being reclaimed. */
  blob?: string;
}

export interface Stamps {
  version: number;
  created_at: number;
  updated_at: number;
}

export interface Item<Attrs = unknown> extends ItemContent<Attrs>, Stamps {
  key: string;
}

/** A key's place, as a write finds it. An expired item is `stored` but not `live`. */
export interface Slot<Attrs = unknown> {
  key: string;
  stored: Item<Attrs> | undefined;
  live: Item<Attrs> | undefined;
}

export interface ItemRange extends Partial<KeyRange> {
  prefix?: string;
  reverse?: boolean;
  bodies?: boolean;
  /** About how many items the caller will take. */
  expect?: number;
}

function decodeItem<Attrs>(key: string, meta: string, body: Body): Item<Attrs> {
  const [version, created_at, updated_at, expires_at, size, attrs, blob] = JSON.parse(meta);
  return { key, version, created_at, updated_at, expires_at, size, attrs, body, blob };
}

function encodeMeta({
  version,
  created_at,
  updated_at,
  expires_at,
  size,
  attrs,
  blob,
}: Item): string {
  const fields = `${version},${created_at},${updated_at},${expires_at},${size},${stringifyJson(attrs)}`;
  return blob === undefined ? `[${fields}]` : `[${fields},"${blob}"]`;
}

function isLive(item: Item, now: number): boolean {
  return item.expires_at === null || item.expires_at > now;
}

function expiryKey(item: Item | undefined): string | undefined {
  if (!item || item.expires_at === null) return undefined;
  return EXPIRY_PREFIX + sortableNumber(item.expires_at) + item.key;
}

function slotWith<Attrs>(key: string, stored: Item<Attrs> | undefined, now: number): Slot<Attrs> {
  return { key, stored, live: stored && isLive(stored, now) ? stored : undefined };
}

function slotOf<Attrs>(key: string, found: Value | undefined, now: number): Slot<Attrs> {
  return slotWith(key, found && decodeItem<Attrs>(key, found.meta, found.body), now);
}

export async function readSlot<Attrs>(
  view: View,
  key: string,
  now: number,
  part: Part,
): Promise<Slot<Attrs>> {
  return slotOf(key, await view.get(ITEM_PREFIX + key, part), now);
}

export async function readSlots<Attrs>(
  view: View,
  keys: readonly string[],
  now: number,
  part: Part,
): Promise<Slot<Attrs>[]> {
  const found = await view.getEach(
    keys.map((key) => ITEM_PREFIX + key),
    part,
  );
  return keys.map((key, index) => slotOf(key, found[index], now));
}

export async function getItem<Attrs>(
  view: View,
  key: string,
  now: number,
  part: Part = "whole",
): Promise<Item<Attrs> | undefined> {
  return slotOf<Attrs>(key, await view.get(ITEM_PREFIX + key, part), now).live;
}

export function findSlot<Attrs>(
  draft: Draft,
  key: string,
  part: Part = "meta",
): Promise<Slot<Attrs>> {
  return readSlot(draft.head, key, draft.now, part);
}

/** One slot for each different key. */
export function findSlots<Attrs>(
  draft: Draft,
  keys: readonly string[],
  part: Part = "meta",
): Promise<Slot<Attrs>[]> {
  return readSlots(draft.head, [...new Set(keys)], draft.now, part);
}

/** The slot of a live item that has just been read. */
export function slotHolding<Attrs>(item: Item<Attrs>): Slot<Attrs> {
  return { key: item.key, stored: item, live: item };
}

/** The range of the records that hold these items. */
export function recordRange({ prefix = "", start, end }: ItemRange): KeyRange {
  return narrowRange(prefixRange(ITEM_PREFIX + prefix), {
    start: start === undefined ? undefined : ITEM_PREFIX + start,
    end: end === undefined ? undefined : ITEM_PREFIX + end,
  });
}

/** Live items in key order. */
export async function* scanItems<Attrs>(
  view: View,
  range: ItemRange,
  now: number,
): AsyncGenerator<Item<Attrs>> {
  for await (const { key, meta, body } of view.scan({ ...range, ...recordRange(range) })) {
    const item = decodeItem<Attrs>(key.slice(ITEM_PREFIX.length), meta, body);
    if (isLive(item, now)) yield item;
  }
}

/** The first `count` live items of a range. */
export async function takeItems<Attrs>(
  view: View,
  range: ItemRange,
  now: number,
  count: number,
): Promise<Item<Attrs>[]> {
  const items: Item<Attrs>[] = [];
  for await (const item of scanItems<Attrs>(view, { ...range, expect: count }, now)) {
    if (items.push(item) === count) break;
  }
  return items;
}

/** `noun` is what the type calls its items. */
export function requireVersion(
  slot: Slot,
  expected: number | null | undefined,
  noun: string,
): void {
  const actual = slot.live?.version ?? 0;
  if (expected === undefined || expected === null || expected === actual) return;
  const found = slot.live ? `it is at version ${actual}` : "it does not exist";
  throw new ApiError(
    "precondition_failed",
    `${noun} ${quote(slot.key)}: expected version ${expected}, but ${found}`,
  );
}

/** Changes to many items, which reach the store together. Until `apply`, reads do not see them. */
export class ItemChanges {
  private readonly changed = new Map<string, { before?: Item; after?: Item }>();

  constructor(readonly draft: Draft) {}

  /** The slot as these changes have left it. */
  latest<Attrs>(slot: Slot<Attrs>): Slot<Attrs> {
    const change = this.changed.get(slot.key);
    return change ? slotWith(slot.key, change.after as Item<Attrs>, this.draft.now) : slot;
  }

  /** Stores an item under a new version. If a cap forbids that, nothing changes. */
  put<Attrs>(
    { key, stored, live }: Slot,
    { size, expires_at, attrs, body, blob }: ItemContent<Attrs>,
    imported?: Partial<Stamps>,
  ): Item<Attrs> {
    const { draft } = this;
    const { now, totals } = draft;
    draft.countStored(stored ? 0 : 1, size - (stored?.size ?? 0));
    const version = imported?.version ?? draft.nextVersion();
    const created_at = imported?.created_at ?? live?.created_at ?? now;
    const updated_at = imported?.updated_at ?? now;
    draft.reserveVersion(version);
    const item = { key, version, created_at, updated_at, expires_at, size, attrs, body, blob };
    if (expires_at !== null) totals.dueAt = Math.min(expires_at, totals.dueAt ?? expires_at);
    this.note(key, stored, item);
    return item;
  }

  /** Tells whether the item was live. */
  remove({ key, stored, live }: Slot): boolean {
    if (!stored) return false;
    this.draft.count(-1, -stored.size);
    this.note(key, stored, undefined);
    return live !== undefined;
  }

  async apply(): Promise<void> {
    const erased: string[] = [];
    const written: NewEntry[] = [];
    for (const [name, { before, after }] of this.changed) {
      const key = ITEM_PREFIX + name;
      if (after) written.push({ key, meta: encodeMeta(after), body: after.body, blob: after.blob });
      else erased.push(key);
      const oldExpiry = expiryKey(before);
      const newExpiry = expiryKey(after);
      if (oldExpiry === newExpiry) continue;
      if (oldExpiry) erased.push(oldExpiry);
      if (newExpiry) written.push({ key: newExpiry, meta: "", body: null });
    }
    if (erased.length > 0) await this.draft.head.deleteAll(erased);
    if (written.length > 0) await this.draft.head.putAll(written);
  }

  private note(key: string, before: Item | undefined, after: Item | undefined): void {
    const earlier = this.changed.get(key);
    if (earlier) earlier.after = after;
    else this.changed.set(key, { before, after });
  }
}

/** Stores an item under a new version. The slot is out of date afterwards. */
export async function putItem<Attrs>(
  draft: Draft,
  slot: Slot,
  content: ItemContent<Attrs>,
  imported?: Partial<Stamps>,
): Promise<Item<Attrs>> {
  const changes = new ItemChanges(draft);
  const item = changes.put(slot, content, imported);
  await changes.apply();
  return item;
}

/** Takes slots of different keys, and tells how many held a live item. */
export async function removeItems(draft: Draft, slots: readonly Slot[]): Promise<number> {
  const changes = new ItemChanges(draft);
  const removed = slots.filter((slot) => changes.remove(slot));
  await changes.apply();
  return removed.length;
}

/** Tells whether a live item was removed. */
export async function removeItem(draft: Draft, slot: Slot): Promise<boolean> {
  return (await removeItems(draft, [slot])) > 0;
}
