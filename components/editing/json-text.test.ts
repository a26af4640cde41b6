import fc from "fast-check";
import { expect, test } from "vitest";
import { compactJson, formatJson, toRawJson } from "./json-text";

test("lays JSON out as JSON.stringify does, and back", () => {
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 6 }), (value) => {
      const compact = JSON.stringify(value);
      expect(formatJson(compact)).toBe(JSON.stringify(value, null, 2));
      expect(compactJson(JSON.stringify(value, null, "\t"))).toBe(compact);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("keeps numbers, escapes, repeated keys and key order as written", () => {
  const text = '{"2":248480010225057793,"1":1.10,"1":[1e400,-0],"\\u0061":" \\\\"}';
  expect(toRawJson(formatJson(text)).text).toBe(text);
});

test("takes a string of 1 MiB that is all escapes", () => {
  const text = JSON.stringify('"'.repeat(524_287));
  expect(formatJson(text) === text).toBe(true);
});

test("indents a deep value only so far", () => {
  const text = `${"[".repeat(256)}${"1,".repeat(1000)}1${"]".repeat(256)}`;
  expect(formatJson(text).length).toBeLessThan(text.length * 25);
});

test.each(["", "1 2", "{'a':1}", "[1,]"])("refuses %j rather than joining it up", (text) => {
  expect(() => toRawJson(text)).toThrow("not valid JSON");
});

test("says where the fault is", () => {
  expect(() => toRawJson('{\n  "id": }')).toThrow("value expected at line 2, column 9");
  expect(() => toRawJson("[".repeat(100_000))).toThrow("not valid JSON");
});
