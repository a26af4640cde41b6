import fc from "fast-check";
import { expect, test } from "vitest";
import { ApiError } from "./errors";
import { parseJson, RawJson, stringifyJson } from "./json";

const RAW = new Set(["value"]);
const seeded = { seed: 7, numRuns: 2000 };

test("raw values keep their digits and key order, and lose only spacing and optional escapes", () => {
  const body =
    '{ "value" : { "2": 248480010225057793, "1": [1.0, 1e400], "s": "\\u00e9 \\/\\"" } }';
  expect(stringifyJson(parseJson(body, RAW))).toBe(
    '{"value":{"2":248480010225057793,"1":[1.0,1e400],"s":"é /\\""}}',
  );
});

test("any value, however it is spaced, reads as its compact text", () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: "binary" }), fc.nat(4), (value, indent) => {
      const parsed = parseJson(JSON.stringify({ list: [{ value }] }, null, indent), RAW);
      expect(parsed).toEqual({ list: [{ value: new RawJson(JSON.stringify(value)) }] });
    }),
    seeded,
  );
});

test("a damaged document is accepted exactly when JSON.parse accepts it", () => {
  const junk = fc.constantFrom(
    "",
    " ",
    ",",
    ":",
    '"',
    "\\",
    "[",
    "]",
    "{",
    "}",
    "0",
    "-",
    "\n",
    "e",
  );
  fc.assert(
    fc.property(fc.json(), fc.boolean(), fc.nat(), fc.nat(2), junk, (json, raw, at, cut, put) => {
      const whole = `{"${raw ? "value" : "plain"}":${json}}`;
      const text = whole.slice(0, at % whole.length) + put + whole.slice((at % whole.length) + cut);
      let expected: unknown;
      try {
        expected = JSON.parse(text);
      } catch {
        expect(() => parseJson(text, RAW)).toThrow(ApiError);
        return;
      }
      expect(JSON.stringify(JSON.parse(stringifyJson(parseJson(text, RAW))))).toBe(
        JSON.stringify(expected),
      );
    }),
    seeded,
  );
});

test("a long string reads as a short one does, wherever its escapes fall", () => {
  const unit = fc.constantFrom("a", "😀", "\\\\", '\\"', "\\n", "\\ud83d\\ude00", "b".repeat(255));
  fc.assert(
    fc.property(fc.string({ unit, minLength: 1 }), (piece) => {
      const text = `["${piece.repeat(1_200_000 / piece.length)}`;
      expect(parseJson(`${text}",""]`, RAW)).toEqual(JSON.parse(`${text}",""]`));
      for (const end of ["", "\\", '\\"]', '\\u12"]  ', '\\x"]', '\n"]']) {
        expect(() => parseJson(text + end, RAW)).toThrow("invalid JSON");
      }
    }),
    { seed: 7, numRuns: 8 },
  );
});

test("a value may be 256 levels deep and no more", () => {
  const nested = (depth) => `{"value":${"[".repeat(depth)}${"]".repeat(depth)}}`;
  expect(stringifyJson(parseJson(nested(256), RAW))).toBe(nested(256));
  expect(() => parseJson(nested(257), RAW)).toThrow("value: nested more than 256 levels deep");
});

test("an object may have 1,000 fields and no more, unless it is users' own JSON", () => {
  const wide = (count) => JSON.stringify({ ...Array(count).fill(0) });
  expect(stringifyJson(parseJson(wide(1000), RAW))).toBe(wide(1000));
  expect(() => parseJson(wide(1001), RAW)).toThrow("body: has over 1000 fields");
  expect(parseJson(`{"value":${wide(1001)}}`, RAW)).toEqual({ value: new RawJson(wide(1001)) });
});

test("a repeated field is refused, since either could be meant", () => {
  expect(() => parseJson('{"ttl":1,"ttl":2}', RAW)).toThrow('"ttl" is given twice');
});

test("plain data is written as JSON.stringify writes it", () => {
  const everyUnit = Array.from({ length: 0x10000 }, (_, unit) => String.fromCharCode(unit));
  const data = [everyUnit, { 'a"\n': "😀" }, -0, 1e21, 0.1, Number.NaN, -Infinity, true, undefined];
  expect(stringifyJson(data)).toBe(JSON.stringify(data));
});
