import { execFileSync } from "node:child_process";
import { ok } from "@/e2e/support/client";
import { createGroup, createKey, createPrimitive } from "@/e2e/support/fixtures";
import { button, copied, expect, expectAccessible, figure, row, signIn, test } from "./support";

test("a route is found, read and linked to, and its example runs", async ({
  page,
  api,
  server,
}) => {
  await page.goto("/groups");
  await page.getByRole("link", { name: "API reference" }).click();
  await expect(page.getByText("No route is open")).toBeVisible();
  await expectAccessible(page, "reference");
  const search = page.getByRole("searchbox", { name: "Search routes" });
  await search.fill("no such thing");
  await button(page, "Clear filters").click();
  await page.getByRole("combobox", { name: "Topic" }).selectOption("kv");
  await expect(row(page, "kv.get")).toBeVisible();
  await search.fill("many set");
  await expect(page.getByRole("listbox").getByRole("option")).toHaveCount(1);
  await row(page, "kv.mset").click();
  await expect(page).toHaveURL(/operation=kv.mset/);
  await page.goto("/reference?topic=kv&operation=kv.mset");

  const part = (name: string) => page.getByRole("region", { name, exact: true });
  await expect(part("Details")).toContainText("A scoped key needs kv_set.");
  await expect(part("Body")).toContainText("From 1 to 100 items.");
  await expect(part("Body")).toContainText("if_version");
  await expect(part("Headers")).toContainText("Idempotency-Key");
  await expect(part("Answer 200")).toContainText("version");
  await expect(part("Errors")).toContainText("paused");
  await expectAccessible(page, "reference-route");

  const { id, path } = await createPrimitive(api, "kv");
  const command = (await copied(page, "Example")).replace("/ID/", `/${id}/`);
  const env = { ...process.env, PRIMITIVES_API_KEY: server.accountKey };
  execFileSync("sh", ["-c", command], { env, stdio: "ignore" });
  expect((await ok(api.get(`${path}/keys/KEY`))).value).toBe("VALUE");
});

test("every route opens, for a scoped key too", async ({ page, api }) => {
  test.slow();
  const { paths } = await ok(api.get("/v1/openapi.json"));
  const names = Object.values<any>(paths).flatMap((methods) =>
    Object.values<any>(methods).map(({ operationId }) => operationId),
  );
  await signIn(
    page,
    (await createKey(api, { group: await createGroup(api), tools: ["kv_get"] })).key,
  );
  await page.goto("/reference?operation=transaction.run");
  await page.getByText('op: "kv.set"').click();
  await expect(page.getByText("keep_ttl").first()).toBeVisible();
  await expectAccessible(page, "reference-union");
  for (const name of names) {
    await page.evaluate((name) => history.replaceState(null, "", `?operation=${name}`), name);
    await expect(figure(page, "Operation")).toHaveText(name);
  }
});
