import { ok } from "@/e2e/support/client";
import { createKey, createPrimitive } from "@/e2e/support/fixtures";
import { chooseFromMenu, expect, expectAccessible, row, test } from "./support";

const PANES = {
  kv: (name: string) => ["PUT", `/keys/${name}`, { value: 1 }],
  db: (name: string) => ["POST", "/exec", { sql: `CREATE TABLE ${name} (a)` }],
  fs: (name: string) => ["PUT", `/files/${name}`, name],
  memory: (name: string) => ["POST", "/memories", { memories: [{ text: name }] }],
  vault: (name: string) => ["PUT", `/secrets/${name}`, { value: "x" }],
  storage: (name: string) => ["PUT", `/objects/${name}`, name],
} satisfies Record<string, (name: string) => [string, string, string | object]>;

for (const [type, write] of Object.entries(PANES)) {
  test(`${type}: in the search, Down enters the list and Enter opens the first match`, async ({
    page,
    api,
  }) => {
    const primitive = await createPrimitive(api, type as keyof typeof PANES);
    for (const [method, subpath, body] of ["apple", "pear", "quince"].map((name) => write(name))) {
      await ok(api.send(method, primitive.path + subpath, body));
    }
    await page.goto(`/primitives/${primitive.id}`);
    await expect(row(page, "apple")).toBeVisible();
    const search = page.getByRole("searchbox");
    await search.press("ArrowDown");
    await expect(page.getByRole("listbox")).toBeFocused();

    await search.fill("pear");
    await search.press("Enter");
    await expect(page.getByRole("region", { name: "Details" })).toContainText("pear");
  });
}

test("a link to a file far down a deep tree brings its row into view", async ({ page, api }) => {
  const fs = await createPrimitive(api, "fs");
  const path = `${Array.from({ length: 40 }, (_, depth) => `d${depth}`).join("/")}/leaf.txt`;
  await ok(api.put(`${fs.path}/files/${path}`, "deep"));
  await page.goto(`/primitives/${fs.id}?path=${path}`);
  await expect(row(page, "leaf.txt")).toBeInViewport();
  await expect(page.getByRole("navigation", { name: "Current folder" })).toHaveText(
    "/…/d37/d38/d39",
  );
  await expectAccessible(page, "fs-deep");
});

test("one of many snapshots is found by its label, and compared", async ({ page, api }) => {
  const store = await createPrimitive(api, "kv");
  await ok(api.post(`${store.path}/snapshots`, { name: "oldest" }));
  await ok(api.put(`${store.path}/keys/since`, { value: 1 }));
  await Promise.all(Array.from({ length: 210 }, () => ok(api.post(`${store.path}/snapshots`))));
  await page.goto(`/primitives/${store.id}/history`);
  await page.getByRole("searchbox").fill("Oldest");
  await expectAccessible(page, "history-search");
  await chooseFromMenu(page, "Actions for oldest", "Changes since");
  await expect(row(page, "since")).toBeVisible();
  await expect(page.getByLabel("From", { exact: true })).not.toHaveValue("live");
});

test("an API key is found by its name", async ({ page, api }) => {
  await createKey(api, { group: "default", name: "Night shift" });
  await page.goto("/api-keys");
  await page.getByRole("searchbox").fill("night");
  await expect(page.locator("tbody tr")).toHaveText([/Night shift/]);
  await expectAccessible(page, "api-keys-search");
});
