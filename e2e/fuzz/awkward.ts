// Values at the edges of what JSON, URLs, JavaScript and the databases take, and ways to slip them in.
import { createHash } from "node:crypto";
import fc from "fast-check";
import { RawJson } from "@/lib/core/json";

/** It does not compress, so it fills an index entry as its length says. */
function noise(length: number): string {
  return createHash("shake256", { outputLength: length / 2 }).digest("hex");
}

const MARKS = [
  ...["\0", "\0", "\0", "\ud800", "\ud800", "\udfff", "\n", "\r\n", "\t", "\x7f", "\x85", "\u2028"],
  ...["\ufeff", "\uffff", "\u{10ffff}", "😀", "é", "İ", "ß", "漢", " ", "/", "//", "/../", "\\"],
  ...["%", "_", "*", "?", "'", '"', "`", "$1", "$&", ";", "--", "{", "}", "[", "]", "(", ",", "."],
  ...["-", "0", "99999999999999999999", ":", "=", "&", "#", "+"],
];

const TEXTS = [
  ...["", "__proto__", "constructor", "toString", "null", "NaN", "Infinity", "live", "base"],
  ...["0000-01-01", "9999-12-31T23:59:59-23:59", "2023-02-30", "1e3", "0x10", "-1s", "1e9y"],
  ...[64, 256, 1000, 1024, 1026, 3000, 20_000].map(noise),
  "😀".repeat(256),
  Array.from({ length: 1000 }, (_, index) => String.fromCodePoint(0x4e00 + index * 7)).join(""),
];

const NUMBERS = [
  ...[
    "0",
    "-0",
    "1",
    "-1",
    "0.5",
    "1.0",
    "1.0005",
    "1e2",
    "1e-7",
    "1e21",
    "1e39",
    "1e400",
    "-1e400",
  ],
  ...["101", "1001", "2147483648", "-2147483649", "4294967296", "8640000000000000"],
  ...["-8640000000000000", "9007199254740991", "-9007199254740991", "9007199254740993"],
  ...["9223372036854775807", "-9223372036854775808", "9223372036854775808"],
];

const SHAPES = [
  ...["null", "true", "[]", "{}", "[null]", "[[]]", '{"__proto__":{"a":1}}', '{"a":1,"a":2}'],
  ...['{"\\u0000":"\\u0000"}', '["\\ud800"]', '{"base64":"!"}', '{"toString":1}'],
  "[".repeat(256) + "]".repeat(256),
];

const rawOf = (texts: string[]) => fc.constantFrom(...texts).map((text) => new RawJson(text));

export const mark = fc.constantFrom(...MARKS);
const awkwardText = fc.oneof(mark, fc.constantFrom(...TEXTS), fc.string({ unit: "binary" }));
const awkwardNumber = rawOf(NUMBERS);
const awkwardValue = fc.oneof(awkwardText, awkwardNumber, rawOf(SHAPES));

/** Cuts up to two characters out of a text, and puts one of `insert` in their place. */
export function splices(
  insert: fc.Arbitrary<string> = mark,
): fc.Arbitrary<(text: string) => string> {
  return fc.tuple(fc.nat(), fc.nat(2), insert).map(([place, cut, put]) => (text) => {
    const at = place % (text.length + 1);
    return text.slice(0, at) + put + text.slice(at + cut);
  });
}

/** Overwrites a few bytes, near the ends of blocks, and now and then cuts off the end. */
export function corruptions(blockBytes: number): fc.Arbitrary<(bytes: Buffer) => Buffer> {
  const byte = fc.oneof(fc.nat(255), fc.constantFrom(0, 1, 0x30, 0x37, 0x80, 0xff));
  const near = fc.noBias(fc.nat(160));
  const offset = fc.oneof(
    near,
    near.map((at) => blockBytes - 1 - at),
  );
  const edits = fc.array(fc.tuple(fc.nat(1000), offset, byte), { minLength: 1, maxLength: 3 });
  return fc.tuple(edits, fc.nat(7), fc.noBias(fc.nat())).map(([changes, die, end]) => (bytes) => {
    const copy = Buffer.from(bytes);
    const blocks = Math.ceil(copy.length / blockBytes);
    for (const [block, at, value] of changes) {
      copy[((block % blocks) * blockBytes + at) % copy.length] = value;
    }
    return die === 7 ? copy.subarray(0, end % copy.length) : copy;
  });
}

function isContainer(value: unknown): value is Record<string, unknown> {
  const isOpaque = value instanceof RawJson || value instanceof Uint8Array;
  return typeof value === "object" && value !== null && !isOpaque;
}

function placesIn(container: Record<string, unknown>): [Record<string, unknown>, string][] {
  return Object.entries(container).flatMap(([name, value]) => [
    [container, name] as [Record<string, unknown>, string],
    ...(isContainer(value) ? placesIn(value) : []),
  ]);
}

function copyOf(value: unknown): any {
  if (Array.isArray(value)) return value.map(copyOf);
  if (!isContainer(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, copyOf(part)]));
}

/** Spoils one field of one part of a request, mostly with a value that is still of the right type. */
export const spoilings: fc.Arbitrary<<Parts extends object>(parts: Parts) => Parts> = fc
  .record({
    place: fc.nat(),
    die: fc.nat(9),
    splice: splices(),
    text: awkwardText,
    number: awkwardNumber,
    any: awkwardValue,
  })
  .map(({ place, die, splice, text, number, any }) => (parts) => {
    const copy = copyOf(parts);
    const places = Object.values(copy).filter(isContainer).flatMap(placesIn);
    const [owner, name] = places[place % places.length] ?? [{}, ""];
    const value = owner[name];
    if (die === 0) owner[name] = undefined;
    else if (die === 1 && !Array.isArray(owner)) owner[text] = any;
    else if (die === 2) owner[name] = any;
    else if (Array.isArray(value)) owner[name] = Array(die < 6 ? 100 : 101).fill(value[0]);
    else if (typeof value === "string") owner[name] = die < 7 ? splice(value) : text;
    else owner[name] = typeof value === "number" ? number : any;
    return copy;
  });

/** Texts made of these parts. */
export function textsOf(parts: string[], maxParts = 8): fc.Arbitrary<string> {
  return fc.string({ unit: fc.constantFrom(...parts), maxLength: maxParts });
}
