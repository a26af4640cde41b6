import fc from "fast-check";
import { expect, test } from "vitest";
import { compareKeys, prefixRange } from "./key-order";

const unit = fc.constantFrom("a", "b", "é", "\ud7ff", "\ue000", "\uffff", "😀", "😁", "\u{10ffff}");
const key = fc.string({ unit, minLength: 1, maxLength: 4 });

test("keys sort as their UTF-8 bytes, and a prefix's range holds just its keys", () => {
  fc.assert(
    fc.property(key, key, (left, right) => {
      expect(Math.sign(compareKeys(left, right))).toBe(
        Buffer.from(left).compare(Buffer.from(right)),
      );
      const { start, end } = prefixRange(left);
      expect(compareKeys(right, start) >= 0 && compareKeys(right, end) < 0).toBe(
        right.startsWith(left),
      );
    }),
    { seed: 3, numRuns: 3000 },
  );
});
