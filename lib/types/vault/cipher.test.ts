import fc from "fast-check";
import { expect, test } from "vitest";
import { newKey, seal, unseal } from "./cipher";

test("sealed bytes open only unchanged, with their key and for their owner", () => {
  const key = newKey();
  fc.assert(
    fc.property(fc.uint8Array(), fc.string(), fc.nat(), (bytes, owner, position) => {
      const clear = Buffer.from(bytes);
      const sealed = seal(key, owner, clear);
      expect(unseal(key, owner, sealed)).toEqual(clear);
      expect(seal(key, owner, clear)).not.toEqual(sealed);
      expect(() => unseal(newKey(), owner, sealed)).toThrow();
      expect(() => unseal(key, `${owner}x`, sealed)).toThrow();
      sealed[position % sealed.length]! ^= 1;
      expect(() => unseal(key, owner, sealed)).toThrow();
    }),
    { seed: 1 },
  );
});
