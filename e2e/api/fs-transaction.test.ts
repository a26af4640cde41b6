import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { tarOf } from "@/e2e/support/content";
import { Files } from "@/e2e/support/files";
import { expectError, useServer } from "@/e2e/support/vitest";
import { MAX_TRANSACTION_TREE_ITEMS } from "@/lib/core/limits";

const { api } = await useServer();

test("a transaction deletes a tree up to its limit, and refuses a larger one whole", async () => {
  const files = await Files.create(api);
  const entries = Array.from({ length: MAX_TRANSACTION_TREE_ITEMS + 1 }, (_, index) => ({
    name: `dir/${index}`,
  }));
  await ok(api.put(`${files.path}/archive`, await tarOf(entries)));
  const operations = [
    { primitive: files.primitive.id, op: "fs.delete", path: "dir", recursive: true },
  ];
  const run = () => api.post("/v1/transactions", { operations });
  await expectError(run(), "413 payload_too_large", "call of its own");
  await ok(api.delete(files.url("dir/0")));
  expect(await ok(run())).toEqual({ data: [{ deleted: MAX_TRANSACTION_TREE_ITEMS }] });
});
