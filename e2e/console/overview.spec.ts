import { execFileSync } from "node:child_process";
import { listAll, ok } from "@/e2e/support/client";
import { createPrimitive } from "@/e2e/support/fixtures";
import { PRIMITIVE_TYPES } from "@/lib/core/tools";
import {
  button,
  copied,
  expect,
  expectAccessible,
  figure,
  submitDialog,
  test,
  textbox,
} from "./support";

test.use({ ownServer: true });

test("the first run leads to a store, and to a curl command that works", async ({ page }) => {
  await page.goto("/");
  await expect(button(page, "Create the store")).toBeVisible();
  await expectAccessible(page, "first-run");
  await button(page, "Create the store").click();
  await button(page, "Make the key").click();
  const script = `${await copied(page, "API key")}\n${await copied(page, "command")}`;
  await expectAccessible(page, "first-run-waiting");

  execFileSync("sh", ["-c", script], { stdio: "ignore" });
  await page.getByRole("link", { name: "Open the store" }).click();
  await expect(textbox(page, "Value")).toContainText('"from": "curl"');
});

test("sample data loads on request, and the overview counts it", async ({ page, api }) => {
  await page.goto("/");
  await button(page, "Load sample data").click();
  await expect(textbox(page, "Value")).toContainText("248480010225057793");
  await expectAccessible(page, "sample");

  const samples = await listAll(api, "/v1/primitives?group=sample");
  const filled = samples.filter(({ size_bytes }) => size_bytes > 0).map(({ type }) => type);
  expect(new Set(filled)).toEqual(new Set(PRIMITIVE_TYPES));

  const store = await createPrimitive(api, "kv");
  await ok(api.put(`${store.path}/keys/latest`, { value: 1 }));
  await api.put(`${store.path}/keys/latest`, { value: 1, if_version: 0 });
  await page.getByRole("link", { name: "Overview" }).click();
  await expect(figure(page, "Groups")).toHaveText("2");
  await expect(figure(page, "Primitives")).toHaveText("9");
  await expect(page.getByRole("img", { name: /\d+ operations, 1 error/ })).toBeVisible();
  await expect(page.getByRole("row").nth(1)).toContainText(/kv\.set.*latest/);
  await expectAccessible(page, "overview");

  await page.getByRole("radio", { name: "7 days" }).check();
  await expect(page).toHaveURL("/?range=week");
  await expect(page.getByRole("img", { name: /1 error/ })).toBeVisible();
});

test("the workspace shows its plan, and both settings change", async ({ page, api }) => {
  await createPrimitive(api, "kv");
  await page.goto("/workspace");
  await button(page, "Change plan").click();
  await page.getByRole("combobox", { name: "Plan" }).selectOption("Starter");
  await page.getByRole("spinbutton", { name: "Storage cap (MiB)" }).fill("5");
  await expectAccessible(page, "plan-dialog");
  await submitDialog(page, "Save");
  await expect(page.getByRole("region", { name: "Starter plan" })).toContainText(
    /1 of 100.*of 5 MiB/,
  );

  await button(page, "Change retention").click();
  await submitDialog(page, "Save", { "Keep entries for": "7d" });
  await expect(page.getByText("Entries are kept for 7d.")).toBeVisible();
  expect(await ok(api.get("/v1/workspace"))).toMatchObject({
    plan: "starter",
    storage_cap_bytes: 5 * 1024 * 1024,
    audit_retention: 7 * 86_400,
  });
  await expectAccessible(page, "workspace");

  await page.getByRole("link", { name: "Audit log" }).click();
  await expect(page.getByText("Not in this plan")).toBeVisible();
  await expectAccessible(page, "not-in-plan");
});

test("a backup is a download that the browser streams by itself", async ({ page }) => {
  await page.goto("/workspace");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    button(page, "Download backup").click(),
  ]);
  expect(new URL(download.url()).pathname).toBe("/v1/backup");
  expect(download.suggestedFilename()).toMatch(/\.tar$/);
  expect(execFileSync("tar", ["-tf", await download.path()], { encoding: "utf8" })).not.toBe("");
});
