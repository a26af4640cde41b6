import fc from "fast-check";
import { expect, test } from "vitest";
import { exactIntegers } from "./json";

const { parse, stringify } = exactIntegers;
const LIMIT = BigInt(Number.MAX_SAFE_INTEGER);

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.bigInt({ min: LIMIT + 1n }),
    fc.bigInt({ max: -LIMIT - 1n }),
    fc.maxSafeInteger(),
    fc.double({ min: 1e-9, max: 1e9, noNaN: true }),
    fc.oneof(fc.string({ unit: "binary" }), fc.constant(":12345678901234567890,")),
    fc.array(tie("value")),
    fc.dictionary(fc.oneof(fc.string(), fc.constant("__proto__")), tie("value"), {
      noNullPrototype: true,
    }),
  ),
}));

test("any value comes back the same, with an integer past 2^53 as a bigint", () => {
  fc.assert(
    fc.property(value, (sent) => {
      expect(parse(stringify({ sent }))).toEqual({ sent });
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a bigint changes nothing else about how a value is written or read", () => {
  const rest = {
    at: new Date(0),
    skipped: undefined,
    list: [undefined, Number.NaN],
    isLosslessNumber: true,
  };
  expect(stringify([1n, rest])).toBe(JSON.stringify([1, rest]));
  expect(parse('[9007199254740993,{"a":1,"a":2}]')).toEqual([9007199254740993n, { a: 2 }]);
});
