import type { Route } from "@playwright/test";
import { ok } from "@/e2e/support/client";
import { createGroup, createKey, createPrimitive, uniqueName } from "@/e2e/support/fixtures";
import {
  button,
  chooseFromMenu,
  expect,
  expectAccessible,
  signIn,
  submitDialog,
  test,
  textbox,
} from "./support";

test("a group is created, capped and deleted", async ({ page, api }) => {
  const name = uniqueName("team");
  await page.goto("/groups");
  await button(page, "New group").click();
  await textbox(page, "Name").fill("Not A Name");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("Name: must");
  await expectAccessible(page, "dialog-error");
  await submitDialog(page, "Create", { Name: name });
  await expect(page.getByText("No primitives yet")).toBeVisible();
  await expectAccessible(page, "group-empty");

  const store = await createPrimitive(api, "kv", name);
  await ok(api.put(`${store.path}/keys/a`, { value: 1 }));
  await page.getByRole("link", { name: "Usage" }).click();
  await expect(page.getByRole("img", { name: "1 operation, 0 errors" })).toBeVisible();
  await page.getByRole("link", { name: "Settings" }).click();
  await button(page, "Set storage cap").click();
  await page.getByRole("spinbutton").fill("2");
  await submitDialog(page, "Save");
  await expect(page.getByRole("region", { name: "Storage" })).toContainText("of 2 MiB");
  await expectAccessible(page, "group-settings");

  await page
    .getByRole("navigation", { name: "Main" })
    .getByRole("link", { name: "Groups" })
    .click();
  await expect(page.getByRole("table", { name: "Groups" })).toBeVisible();
  await page.getByRole("searchbox").fill(name);
  await expect(page.getByRole("row")).toHaveCount(2);
  await expectAccessible(page, "groups");
  await chooseFromMenu(page, `Actions for ${name}`, "Delete");
  await expect(page.getByRole("dialog")).toContainText("Its 1 primitive");
  await expect(button(page, "Delete")).toBeDisabled();
  await submitDialog(page, "Delete", { [`Type ${name} to confirm`]: name });
  await expect(page.getByText("No matches")).toBeVisible();
  await expectAccessible(page, "no-match");
  expect((await api.get(store.path)).status).toBe(404);
});

test("a primitive is created, renamed and deleted", async ({ page, api }) => {
  const group = await createGroup(api);
  await page.goto(`/groups/${group}`);
  await button(page, "New primitive").first().click();
  await expect(page.getByRole("combobox", { name: "Group" })).toHaveValue(group);
  await expectAccessible(page, "new-primitive");
  await submitDialog(page, "Create", { Name: "notes" });
  await expect(page.getByText("No keys yet")).toBeVisible();
  await expectAccessible(page, "kv-empty");

  await page.getByRole("link", { name: "Settings" }).click();
  await button(page, "Rename").click();
  await submitDialog(page, "Rename", { Name: "journal" });
  await expect(page).toHaveTitle("journal · Primitives");
  await expectAccessible(page, "primitive-settings");

  await button(page, "Delete").click();
  await expect(page.getByRole("dialog")).toContainText("snapshots will be lost");
  await expectAccessible(page, "delete-primitive");
  await submitDialog(page, "Delete", { "Type journal to confirm": "journal" });
  await expect(page).toHaveURL(`/groups/${group}`);
  expect((await ok(api.get(`/v1/primitives?group=${group}`))).data).toEqual([]);
});

test("search, the type filter and the palette reach past the first page", async ({ page, api }) => {
  const group = await createGroup(api);
  await Promise.all(Array.from({ length: 230 }, () => createPrimitive(api, "kv", group)));
  const last = await createPrimitive(api, "kv", group, uniqueName("needle"));
  const lastLink = page.getByRole("table").getByRole("link", { name: last.name });
  await page.goto(`/groups/${group}`);
  await page.getByRole("table").hover({ position: { x: 99, y: 99 } });
  await expectAccessible(page, "primitives");
  await expect(async () => {
    await page.mouse.wheel(0, 20_000);
    await expect(lastLink).toBeVisible({ timeout: 500 });
  }).toPass();
  expect(await page.getByRole("row").count()).toBeLessThan(50);

  await page.getByRole("searchbox").fill("NEEDLE ");
  await page.getByRole("combobox", { name: "Type" }).selectOption("KV store");
  await expect(page).toHaveURL(/search=NEEDLE.*type=kv/);
  await expect(page.getByRole("row")).toHaveText([/Name/, new RegExp(last.name)]);
  await page.goto(`/groups/${group}?type=vault`);
  await button(page, "Clear filters").click();
  await expect(page.getByRole("table")).toBeVisible();

  await page.keyboard.press("ControlOrMeta+k");
  await expect(page.getByRole("option", { name: "Audit log" })).toBeVisible();
  await expectAccessible(page, "palette");
  await page.keyboard.type(last.name);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`/primitives/${last.id}`);
  await page.keyboard.press("ControlOrMeta+k");
  await page.keyboard.type(group);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(`/groups/${group}`);
});

test("a scoped key sees its group, and only controls that it may use", async ({ page, api }) => {
  const group = await createGroup(api);
  const store = await createPrimitive(api, "kv", group);
  const outside = await createPrimitive(api, "kv");
  await ok(api.put(`${store.path}/keys/a`, { value: 1 }));
  const key = await createKey(api, { group, tools: ["kv_get", "kv_list"] });
  await signIn(page, key.key);

  await page.goto("/");
  await expect(page).toHaveURL(`/groups/${group}`);
  await expect(page.getByRole("navigation", { name: "Main" }).getByRole("link")).toHaveText([
    "Primitives",
    "API reference",
  ]);
  await page.getByRole("table").getByRole("link", { name: store.name }).click();
  await page.getByRole("option", { name: /^a/ }).click();
  await expect(textbox(page, "Value")).toHaveAttribute("aria-readonly", "true");
  const changes = /New|Save|Delete|Snapshot|Fork|Increment|Edit|Format/;
  await expect(page.getByRole("button", { name: changes })).toHaveCount(0);
  await expect(page.getByRole("link", { name: "Audit" })).toHaveCount(0);
  await button(page, "More actions").click();
  await expect(page.getByRole("menuitem")).toHaveText(["Export"]);
  await expectAccessible(page, "scoped");

  await page.goto(`/primitives/${outside.id}`);
  await expect(page.getByText("No such primitive")).toBeVisible();
  await page.goto("/api-keys");
  await expect(page.getByText("needs an account key")).toBeVisible();
  await expectAccessible(page, "not-allowed");
  // The console never asked for anything that the key is refused.
  expect(
    (await ok(api.get(`/v1/audit?actor=${key.id}`))).data.filter(
      (entry: any) => entry.status === 403,
    ),
  ).toEqual([]);
});

test("the chosen theme lasts, and a phone reaches every page", async ({ page, api }) => {
  const store = await createPrimitive(api, "kv");
  await ok(api.put(`${store.path}/keys/${"long".repeat(60)}`, { value: 1 }));
  await page.setViewportSize({ width: 360, height: 740 });
  await page.goto(`/primitives/${store.id}`);
  await page.getByRole("option").click();
  await expect(page.getByRole("listbox")).toBeHidden();
  await expect(button(page, "Save")).toBeInViewport({ ratio: 1 });
  await button(page, "Back to the list").click();
  await expect(page.getByRole("listbox")).toBeVisible();

  for (const name of ["Overview", "Groups", "API keys", "Audit log", "Workspace"]) {
    await button(page, "Menu").click();
    await page.getByRole("dialog").getByRole("link", { name }).click();
    await expect(page.getByRole("dialog")).toBeHidden();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
    expect(await page.getByRole("main").evaluate((main) => main.scrollWidth)).toBe(360);
  }

  await button(page, "Menu").click();
  await expectAccessible(page, "drawer");
  await button(page, /^Signed in as/).click();
  await page.getByRole("menuitemradio", { name: "Dark theme" }).click();
  await page.reload();
  await expect(page.getByRole("main")).toHaveCSS("background-color", "rgb(24, 25, 27)");
});

test("pages have a strict CSP, and a failed read can be retried", async ({ page, context }) => {
  const answer = await page.goto("/no-such-page");
  expect(answer!.status()).toBe(404);
  const policy = answer!.headers()["content-security-policy"];
  expect(policy).toMatch(/script-src [^;]*'nonce-/);
  expect(policy).not.toMatch(/(default|script|style)-src [^;]*unsafe|\*|https?:/);
  await expectAccessible(page, "not-found");

  await context.route("**/v1/api-keys*", (route) => route.fulfill({ status: 500 }), { times: 1 });
  await page.goto("/api-keys");
  await expect(page.getByText("The server answered 500")).toBeVisible();
  await expectAccessible(page, "failed");
  await button(page, "Try again").click();
  await expect(page.getByText("The server answered 500")).toBeHidden();
});

test("a dialog that was closed while it worked still reports its failure", async ({
  page,
  context,
}) => {
  const held = new Promise<Route>((resolve) => context.route("**/v1/groups", resolve));
  await page.goto("/groups?search=x");
  await button(page, "New group").click();
  await textbox(page, "Name").fill("default");
  await page.keyboard.press("ControlOrMeta+s");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();
  await (await held).continue();
  await expect(page.getByRole("region", { name: "Notifications" })).toContainText("already exists");
});

test.describe(() => {
  test.use({ ownServer: true });

  test("a group is picked from a menu, or typed once there are many", async ({ page, api }) => {
    const groupField = page.getByRole("combobox", { name: "Group" });
    async function create(name: string, chooseGroup: () => Promise<unknown>) {
      await page.goto("/primitives");
      await button(page, "New primitive").first().click();
      await chooseGroup();
      await submitDialog(page, "Create", { Name: name });
      return (await ok(api.get(`/v1/primitives?name=${name}`))).data[0].group;
    }
    await createGroup(api, { name: "zebra" });
    expect(await create("picked", () => groupField.selectOption("zebra"))).toBe("zebra");
    await Promise.all(Array.from({ length: 60 }, () => createGroup(api)));
    expect(await create("typed", () => groupField.and(page.locator("input")).fill("zebra"))).toBe(
      "zebra",
    );
  });
});

test("a group is renamed", async ({ page, api }) => {
  const group = await createGroup(api);
  await page.goto(`/groups/${group}/settings`);
  await button(page, "Rename").click();
  await submitDialog(page, "Rename", { Name: `${group}-new` });
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`${group}-new`);
  await expectAccessible(page, "group-renamed");
});

test("an empty store takes the export of another", async ({ page, api }) => {
  const [source, copy] = [await createPrimitive(api, "kv"), await createPrimitive(api, "kv")];
  await ok(api.put(`${source.path}/keys/carried`, { value: 1 }));
  const { bytes: buffer } = await api.get(`${source.path}/export`);
  await page.goto(`/primitives/${copy.id}`);
  await chooseFromMenu(page, "More actions", "Import");
  await page
    .getByLabel("An exported SQLite file")
    .setInputFiles({ name: "a.sqlite", mimeType: "", buffer });
  await submitDialog(page, "Import");
  await expect(page.getByRole("option")).toHaveText([/carried/]);
});
