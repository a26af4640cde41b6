import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { curlCommand } from "./curl";
import { encodeSegment } from "./request";

test("a shell hands curl the users' text unchanged", () => {
  const text = fc.string({ unit: fc.constantFrom(..."a'\"$`\\!*?&;#%/ {}[]\né"), minLength: 1 });
  fc.assert(
    fc.property(text, text, (key, value) => {
      const path = `/keys/${encodeSegment(key)}`;
      const request = { method: "PUT", path, query: { prefix: key }, body: { value } } as const;
      const script = `curl() { printf '%s\\0' "$@"; }; ${curlCommand("http://host", request)}`;
      const args = execFileSync("sh", ["-c", script]).toString().split("\0");
      const url = new URL(args[2]!);
      expect(decodeURIComponent(url.pathname)).toBe(`/keys/${key}`);
      expect(url.searchParams.get("prefix")).toBe(key);
      expect(JSON.parse(args.at(-2)!)).toEqual({ value });
    }),
    { seed: 1, numRuns: 50 },
  );
});
