import fc from "fast-check";
import { expect, test } from "vitest";
import { alignLines } from "./align-lines";

const text = fc.string({
  unit: fc.constantFrom("a\n", "a\n", "a\n", "b\n", "c", "\r\n"),
  maxLength: 40,
  size: "max",
});

test("every line of both texts is shown in order or counted as unchanged", () => {
  fc.assert(
    fc.property(text, text, (before, after) => {
      const sides = {
        left: before.split(/(?<=\n)/).filter(Boolean),
        right: after.split(/(?<=\n)/).filter(Boolean),
      };
      const at = { left: 0, right: 0 };
      for (const row of alignLines(before, after)) {
        if ("skipped" in row) {
          const [left, right] = [sides.left.slice(at.left), sides.right.slice(at.right)];
          expect(left.slice(0, row.skipped)).toEqual(right.slice(0, row.skipped));
          at.left += row.skipped;
          at.right += row.skipped;
          continue;
        }
        if (row.isSame) expect(row.left!.text).toBe(row.right!.text);
        for (const side of ["left", "right"] as const) {
          if (row[side])
            expect(row[side]).toEqual({ text: sides[side][at[side]], number: ++at[side] });
        }
      }
      expect(at).toEqual({ left: sides.left.length, right: sides.right.length });
    }),
    { seed: 11, numRuns: 500 },
  );
});
