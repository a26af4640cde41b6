import { z } from "zod";
import { queryInteger, refuse } from "./fields";
import { DEFAULT_PAGE_ITEMS, MAX_PAGE_BYTES, MAX_PAGE_ITEMS } from "./limits";

export interface Page<Item> {
  data: Item[];
  next_cursor: string | null;
}

export function pageOf<Item extends z.ZodType>(item: Item): z.ZodType<Page<z.output<Item>>> {
  return z.object({ data: z.array(item), next_cursor: z.string().nullable() });
}

export function pageLimit(
  usual = DEFAULT_PAGE_ITEMS,
  max = MAX_PAGE_ITEMS,
): z.ZodType<number, string | undefined> {
  return queryInteger
    .refine((limit) => limit >= 1, "must be 1 or more")
    .transform((limit) => Math.min(limit, max))
    .default(usual)
    .describe(`Page size; at most ${max}.`);
}

const NOT_A_CURSOR = "must be the next_cursor of an earlier page";

/** A cursor that is an id or a name. An empty one asks for the first page. */
export function plainCursor(form: RegExp): z.ZodType<string | undefined, string | undefined> {
  return z
    .string()
    .refine((text) => text === "" || form.test(text), NOT_A_CURSOR)
    .transform((text) => text || undefined)
    .optional();
}

export const idCursor = plainCursor(/^[0-9a-z]{26}$/);

/** A cursor made by `encodeCursor`, read back as its key. */
export const keyCursor = z
  .string()
  .transform((text, context) => {
    const key = Buffer.from(text, "base64url").toString();
    return encodeCursor(key) === text ? key || undefined : refuse(context, NOT_A_CURSOR);
  })
  .optional();

export function encodeCursor(key: string): string {
  return Buffer.from(key).toString("base64url");
}

export interface PageOptions<Item> {
  limit: number;
  cursorOf(item: Item): string;
  /** Given for items that can be large, so that the page can end early. */
  bytesOf?(item: Item): number;
}

/** Takes one page. It reads one item more, so that the last page has no cursor. */
export async function takePage<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  { limit, cursorOf, bytesOf }: PageOptions<Item>,
): Promise<Page<Item>> {
  const data: Item[] = [];
  let bytes = 0;
  for await (const item of items) {
    bytes += bytesOf?.(item) ?? 0;
    const last = data.at(-1);
    if (last !== undefined && (data.length === limit || bytes > MAX_PAGE_BYTES)) {
      return { data, next_cursor: cursorOf(last) };
    }
    data.push(item);
  }
  return { data, next_cursor: null };
}

export function mapPage<From, To>(page: Page<From>, map: (item: From) => To): Page<To> {
  return { data: page.data.map(map), next_cursor: page.next_cursor };
}
