import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { withTempPrimitive } from "@/lib/testing/temp-primitive";
import { kv } from "@/lib/types/kv/definition";
import { setKey } from "@/lib/types/kv/write";
import { importPrimitive } from "./import";
import type { Importer } from "./type-definition";

test("an import is refused if a write in its own commit has filled the primitive", () => {
  const importer = { ...kv.import } as Importer;
  return withTempPrimitive({ ...kv, import: importer }, Date.now, async (ctx) => {
    let earlier: Promise<unknown> | undefined;
    importer.prepare = async () => {
      earlier = setKey(ctx, "a", { body: "1" });
      return async function* (draft) {
        yield;
        return draft;
      };
    };
    const upload = { size: 0, stream: () => Readable.from([Buffer.from("SQLite format 3\0")]) };
    await expect(importPrimitive(ctx, upload)).rejects.toMatchObject({ code: "conflict" });
    await expect(earlier).resolves.toMatchObject({ key: "a" });
  });
});
