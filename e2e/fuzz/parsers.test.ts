// The parsers that need no server, each beside an oracle.
import Database from "better-sqlite3";
import fc from "fast-check";
import { expect } from "vitest";
import { decodeQuery } from "@/lib/api/url-input";
import { Watch } from "@/lib/client/watch";
import { ApiError } from "@/lib/core/errors";
import { duration, moment } from "@/lib/core/fields";
import { parseJson, stringifyJson } from "@/lib/core/json";
import { encodeCursor, keyCursor } from "@/lib/core/pages";
import { globMatcher } from "@/lib/types/fs/glob";
import { periodsNamedIn, periodsOf } from "@/lib/types/memory/text/dates";
import { mark, splices, textsOf } from "./awkward";
import { fuzz } from "./runs";

/** The result, or nothing for a refusal. Any other error fails the test. */
function unlessRefused(work, Refusal: new (...args: any[]) => Error = ApiError) {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
}

const JSON_TOKENS = [...'{}[]:,"\\ \n\t0-+.eEu', "null", "true", '"value"', '"a"', "\\ud800"];

fuzz(
  "the JSON reader accepts what JSON.parse does, with the same meaning",
  1000,
  fc.property(
    fc.json({ maxDepth: 3, stringUnit: "binary" }),
    fc.array(splices(fc.oneof(mark, textsOf(JSON_TOKENS, 3))), { maxLength: 3 }),
    (json, changes) => {
      const text = changes.reduce(
        (now, change) => change(now),
        `{"plain":${json},"value":${json}}`,
      );
      const expected = unlessRefused(() => JSON.stringify(JSON.parse(text)), SyntaxError);
      try {
        const read = stringifyJson(parseJson(text, new Set(["value"])));
        expect(JSON.stringify(JSON.parse(read))).toBe(expected);
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        if (!error.message.includes("given twice")) expect(expected).toBeUndefined();
      }
    },
  ),
);

fuzz(
  "a query means what URLSearchParams says, unless it is refused",
  1000,
  fc.property(textsOf([..."ab=&+%", "%41", "%C3", "%A9", "%00", "%2B", "__proto__"]), (query) => {
    const read = unlessRefused(() => Object.entries(decodeQuery(query)).sort());
    const expected = [...new URLSearchParams(query)].sort();
    const isSound = unlessRefused(() => [decodeURIComponent(query)], URIError);
    const isOnce = new Set(expected.map(([name]) => name)).size === expected.length;
    expect(read).toEqual(isSound && isOnce ? expected : undefined);
  }),
);

const UNITS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, days: 86_400_000, " hours": 3_600_000 };

fuzz(
  "a duration is its number times its unit, and other text is refused or within bounds",
  1000,
  fc.property(
    fc.nat(9999),
    fc.constantFrom(...Object.entries(UNITS)),
    splices(),
    (tenths, [unit, ms], change) => {
      const field = duration(1, 1e9);
      const text = `${tenths / 10}${unit}`;
      const length = (tenths / 10) * ms;
      expect(field.safeParse(text).data).toBe(
        length < 1 || length > 1e9 ? undefined : Math.round(length),
      );
      const { data = 1 } = field.safeParse(change(text));
      expect(Number.isInteger(data) && data >= 1 && data <= 1e9).toBe(true);
    },
  ),
);

const dates = fc.date({ min: new Date("1900"), max: new Date("2099"), noInvalidDate: true });

fuzz(
  "a time is read as it was written, and a changed one is refused or is a time",
  1000,
  fc.property(dates, splices(fc.oneof(mark, textsOf([..."0139TZ:-"], 2))), (date, change) => {
    expect(moment.parse(date.toISOString())).toBe(date.getTime());
    expect(Number.isSafeInteger(moment.safeParse(change(date.toISOString())).data ?? 0)).toBe(true);
  }),
);

fuzz(
  "a date in a memory query names the periods of that day",
  1000,
  fc.property(dates, fc.constantFrom("", "on ", "(", "在"), (date, before) => {
    const day = date.toISOString().slice(0, 10);
    const named = periodsNamedIn(`${before}${day}?`, [], undefined);
    expect(named).toEqual(periodsOf(date.getTime()));
  }),
);

fuzz(
  "a cursor is refused unless it is exactly one that could be given out",
  1000,
  fc.property(fc.string({ unit: "grapheme", minLength: 1 }), splices(), (key, change) => {
    expect(keyCursor.parse(encodeCursor(key))).toBe(key);
    const changed = change(encodeCursor(key));
    const { success, data = "" } = keyCursor.safeParse(changed);
    if (success) expect(encodeCursor(data)).toBe(changed);
  }),
);

const sqliteGlob = new Database(":memory:").prepare("SELECT ? GLOB ?").pluck();
const NAME_PARTS = [..."ab.-+$^(|) é😀"];

fuzz(
  "a glob matches the names that SQLite's does, with each choice of its braces",
  500,
  fc.property(
    fc.array(textsOf([...NAME_PARTS, "?", "?", "*a", "[a-b]", "[^a]", "[.é]"], 2), {
      minLength: 3,
      maxLength: 3,
    }),
    fc.array(textsOf(NAME_PARTS, 3), { minLength: 20, maxLength: 20 }),
    ([start, one, other], names) => {
      const matches = globMatcher(`${start}{${one},${other}}*`, "");
      for (const name of names.filter(Boolean)) {
        const expected = [one, other].some((choice) => sqliteGlob.get(name, `${start}${choice}*`));
        expect(matches(`dir/${name}`), name).toBe(expected);
      }
    },
  ),
);

fuzz(
  "any glob is refused or can be matched",
  1000,
  fc.property(textsOf([..."*?[]{},!^-\\/a😀", "**", "[:alpha:]", "\ud800"], 12), (glob) => {
    expect([true, false, undefined]).toContain(unlessRefused(() => globMatcher(glob, "")("a/a")));
  }),
);

fuzz(
  "the client reads the same events wherever the stream is cut",
  200,
  fc.asyncProperty(
    fc.array(fc.string({ unit: fc.oneof(mark, fc.constantFrom("\n\n", "data: ", ": ")) }), {
      minLength: 1,
    }),
    fc.integer({ min: 1, max: 40 }),
    async (targets, size) => {
      const events = targets.map((target, id) => ({ targets: [target], id: `${id}` }));
      const messages = events.map(
        ({ id, ...data }) => `id: ${id}\ndata: ${JSON.stringify(data)}\n\n`,
      );
      const bytes = Buffer.from(`id: start\n\n${messages.join(":\n\n")}`);
      const body = new ReadableStream({
        start(stream) {
          for (let at = 0; at < bytes.length; at += size)
            stream.enqueue(bytes.subarray(at, at + size));
        },
      });
      const read: unknown[] = [];
      for await (const change of await Watch.open(
        { download: async () => ({ body }) } as any,
        "",
        {},
      )) {
        if (read.push(change) === events.length) break;
      }
      expect(read).toEqual(events);
    },
  ),
);
