import type { Page } from "@playwright/test";
import vaultDriver from "@/e2e/api/types/vault";
import { listAll, ok } from "@/e2e/support/client";
import { createGroup, createKey, createPrimitive, type Primitive } from "@/e2e/support/fixtures";
import {
  button,
  copied,
  expect,
  expectAccessible,
  figure,
  row,
  signIn,
  submitDialog,
  test,
  textbox,
} from "./support";

let vault: Primitive;
test.beforeEach(async ({ api }) => {
  vault = await createPrimitive(api, "vault", await createGroup(api));
});

const pathOf = (name: string) => `${vault.path}/secrets/${name}`;
const open = (page: Page, query = "") => page.goto(`/primitives/${vault.id}?${query}`);
const value = (page: Page, name = "the value") => page.getByRole("figure", { name });

test("a value is fetched only on request, masks itself again, and is never stored", async ({
  page,
  api,
}) => {
  const secret = "sk_live_<b>4242</b>\nsecond line";
  const reads = async () => (await listAll(api, `${vault.path}/audit?action=vault.read`)).length;
  await page.clock.install();
  await open(page);
  await button(page, "New secret").click();
  await submitDialog(page, "Create", {
    Name: "prod/stripe",
    Value: secret,
    "Description (optional)": "Billing",
  });
  await expect(value(page)).toHaveText(/^•+$/);
  expect(await reads()).toBe(0);

  expect(await copied(page, "the value")).toBe(secret);
  expect(await page.content()).not.toContain("sk_live_");
  await button(page, "Reveal the value").click();
  await expect(value(page)).toHaveText(secret);
  await page.clock.fastForward("01:01");
  await expect(value(page)).toHaveText(/^•+$/);
  expect(await reads()).toBe(2);

  const stored = [
    await page.context().storageState({ indexedDB: true }),
    await page.evaluate(async () => [
      { ...sessionStorage },
      history.state,
      location.href,
      await caches.keys(),
    ]),
  ];
  expect(JSON.stringify(stored)).not.toContain("4242</");
  expect(JSON.stringify(stored)).not.toContain("sk_live_");
});

test("edits make versions, and an earlier one can come back", async ({ page, api }) => {
  await ok(api.put(pathOf("db"), { value: "first" }));
  await open(page, "secret=db");
  await button(page, "Edit").click();
  await submitDialog(page, "Save", { "New value": "second" });
  await expect(figure(page, "Version")).toHaveText("2");
  await button(page, "Edit").click();
  await submitDialog(page, "Save", { "Description (optional)": "The primary database" });
  expect(await ok(api.get(pathOf("db")))).toMatchObject({
    value: "second",
    description: "The primary database",
  });

  await button(page, "Reveal version 1").click();
  await expect(value(page, "version 1")).toHaveText("first");
  await expectAccessible(page, "vault-secret");
  await button(page, "Make version 1 current").click();
  await expect(figure(page, "Version")).toHaveText("4");
  expect((await ok(api.get(pathOf("db")))).value).toBe("first");

  await button(page, "Edit").click();
  await ok(api.put(pathOf("db"), { value: "theirs" }));
  await textbox(page, "New value").fill("mine");
  await button(page, "Save").click();
  await expect(page.getByText("Someone else has changed")).toBeVisible();
  expect((await ok(api.get(pathOf("db")))).value).toBe("theirs");
  await button(page, "Cancel").click();

  await expect(figure(page, "Version")).toHaveText("5");
  await button(page, "Delete secret").click();
  await submitDialog(page, "Delete");
  await expect(page.getByText("No secrets yet")).toBeVisible();
});

test("a pasted .env file becomes secrets, and replaces none unasked", async ({ page, api }) => {
  await ok(api.put(pathOf("prod/KEPT"), { value: "old" }));
  const Contents = "# Keys\nexport KEPT=new\nPEM=\"a\nb\" # two lines\nURL='p#1'\n";
  await open(page);
  await button(page, "Paste .env").click();
  await textbox(page, "Contents").fill(`${Contents}PASSWORD=abc#def`);
  await expect(page.getByText('Line 6 has a "#"')).toBeVisible();
  await expect(button(page, "Store 4 secrets")).toBeDisabled();
  await expectAccessible(page, "vault-import");
  const fields = { Contents, "Prefix for the names (optional)": "prod/" };
  await submitDialog(page, "Store 3 secrets", fields);
  await expect(page.getByText("Stored 2 secrets; 1 already existed")).toBeVisible();
  expect(await vaultDriver.read(api, vault.path)).toEqual({
    "prod/KEPT": "old",
    "prod/PEM": "a\nb",
    "prod/URL": "p#1",
  });
  await expect(row(page, "prod/PEM")).toBeVisible();
  await expectAccessible(page, "vault-list");

  await button(page, "Paste .env").click();
  await page.getByLabel("Replace secrets that already exist").check();
  await submitDialog(page, "Store 3 secrets", fields);
  expect((await ok(api.get(pathOf("prod/KEPT")))).value).toBe("new");
});

test("a grant made here opens a secret, until it is revoked", async ({ page, api }) => {
  await ok(api.put(pathOf("prod/db"), { value: "x" }));
  const agent = await createKey(api, { group: vault.group, name: "billing-agent" });
  await open(page, "view=grants");
  await button(page, "New grant").click();
  await expect(page.getByLabel("API key", { exact: true })).toHaveValue(agent.id);
  await expectAccessible(page, "vault-new-grant");
  await submitDialog(page, "Grant", { Secret: "prod/*", "Expires in (optional)": "8h" });
  await expect(page.getByRole("row", { name: /billing-agent prod\/\* 7h 5\dm/ })).toBeVisible();
  await expectAccessible(page, "vault-grants");
  await ok(agent.api.get(pathOf("prod/db")));

  await button(page, "Revoke prod/* from billing-agent").click();
  await submitDialog(page, "Revoke");
  await expect(page.getByText("No grants")).toBeVisible();
  expect((await agent.api.get(pathOf("prod/db"))).status).toBe(403);
});

test("a key that may only read opens a secret by name, given a grant", async ({ page, api }) => {
  await ok(api.put(pathOf("db"), { value: "hunter2" }));
  const agent = await createKey(api, { group: vault.group, tools: ["vault_read"] });
  await signIn(page, agent.key);
  await open(page);
  await page.getByLabel("Open a secret by name").fill("db");
  await page.keyboard.press("Enter");
  await button(page, "Reveal the value").click();
  await expect(page.getByText("no grant for the secret")).toBeVisible();
  await expect(button(page, /New secret|Edit|Delete secret|Grant access/)).toHaveCount(0);
  await ok(api.post(`${vault.path}/grants`, { api_key: agent.id, secret: "db" }));
  await button(page, "Reveal the value").click();
  await expect(value(page)).toHaveText("hunter2");
});
