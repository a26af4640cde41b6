import { compareKeys, keyAfter, prefixRange } from "@/lib/core/key-order";
import { encodeCursor, type Page, takePage } from "@/lib/core/pages";
import type { View } from "@/lib/history/view";
import { type Item, type ItemRange, scanItems } from "./items";

export interface ItemListing extends ItemRange {
  limit: number;
  /** The last key or shared prefix of the previous page. */
  cursor?: string;
  /** Keys that go on past this, after the prefix, are listed once as their shared prefix. */
  delimiter?: string;
}

export interface ItemPage<Attrs> extends Page<Item<Attrs>> {
  /** Only with a delimiter. They count towards the limit. */
  prefixes?: string[];
}

/** The key up to its first delimiter, if it has one. */
function sharedPrefix(key: string, { prefix = "", delimiter }: ItemListing): string | undefined {
  const at = delimiter ? key.indexOf(delimiter, prefix.length) : -1;
  return at < 0 ? undefined : key.slice(0, at + (delimiter as string).length);
}

/** What is left of a listing after a key, or after all the keys under its shared prefix. */
function remainderAfter(listing: ItemListing, key: string): ItemListing {
  const shared = sharedPrefix(key, listing);
  if (listing.reverse) {
    const end = shared ?? key;
    return listing.end !== undefined && compareKeys(listing.end, end) < 0
      ? listing
      : { ...listing, end };
  }
  const start = shared === undefined ? keyAfter(key) : prefixRange(shared).end;
  return compareKeys(listing.start ?? "", start) > 0 ? listing : { ...listing, start };
}

/** A listing without its limit: items, and shared prefixes as strings, in key order. */
export async function* itemsAndPrefixes<Attrs>(
  view: View,
  listing: ItemListing,
  now: number,
): AsyncGenerator<Item<Attrs> | string> {
  const expect = listing.delimiter ? 0 : listing.limit + 1;
  let rest: ItemListing | undefined =
    listing.cursor === undefined ? listing : remainderAfter(listing, listing.cursor);
  while (rest) {
    const items: AsyncGenerator<Item<Attrs>> = scanItems<Attrs>(view, { ...rest, expect }, now);
    rest = undefined;
    for await (const item of items) {
      const shared = sharedPrefix(item.key, listing);
      yield shared ?? item;
      if (shared === undefined) continue;
      // One seek passes all the keys under it, however many they are.
      rest = remainderAfter(listing, shared);
      break;
    }
  }
}

export async function listItems<Attrs>(
  view: View,
  listing: ItemListing,
  now: number,
): Promise<ItemPage<Attrs>> {
  const { data, next_cursor } = await takePage(itemsAndPrefixes<Attrs>(view, listing, now), {
    limit: listing.limit,
    cursorOf: (found) => encodeCursor(typeof found === "string" ? found : found.key),
    bytesOf: (found) => (listing.bodies && typeof found !== "string" ? found.size : 0),
  });
  return {
    data: data.filter((found) => typeof found !== "string"),
    prefixes: listing.delimiter ? data.filter((found) => typeof found === "string") : undefined,
    next_cursor,
  };
}
