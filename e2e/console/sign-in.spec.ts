import type { Page } from "@playwright/test";
import { ok } from "@/e2e/support/client";
import { createKey, createPrimitive } from "@/e2e/support/fixtures";
import { button, chooseFromMenu, expect, expectAccessible, signIn, test, textbox } from "./support";

async function enterKey(page: Page, key: string) {
  await textbox(page, "API key").fill(key);
  await page.keyboard.press("Enter");
}

test.beforeEach(({ context, page: _ }) => context.clearCookies());

test("a key becomes a cookie that scripts cannot read, until sign-out", async ({
  page,
  server,
}) => {
  await page.goto("/groups");
  await expect(textbox(page, "API key")).toHaveAttribute("type", "password");
  await enterKey(page, "not-a-key");
  await expect(page.getByRole("main").getByRole("alert")).toContainText(/key/i);
  await expectAccessible(page, "sign-in");

  await enterKey(page, ` ${server.accountKey} `);
  await expect(page.getByRole("heading", { name: "Groups" })).toBeVisible();
  const [cookie] = await page.context().cookies();
  expect(cookie).toMatchObject({ httpOnly: true, sameSite: expect.stringMatching(/Strict|Lax/) });
  expect(cookie!.value).not.toContain(server.accountKey);
  expect(await page.evaluate(() => [document.cookie, localStorage.length])).toEqual(["", 0]);

  await chooseFromMenu(page, /^Signed in as/, "Sign out");
  await expect(page).toHaveURL("/sign-in");
  expect((await page.request.get("/v1/me")).status()).toBe(401);
});

test("a deep link survives signing in", async ({ page, api, server }) => {
  const store = await createPrimitive(api, "kv");
  await ok(api.put(`${store.path}/keys/100%25%20a%26b`, { value: "found" }));
  await page.goto(`/primitives/${store.id}?key=100%25+a%26b`);
  await enterKey(page, server.accountKey);
  await expect(textbox(page, "Value")).toHaveText('"found"');
});

test("a link cannot lead off the origin after signing in", async ({ page, server }) => {
  await page.goto("/sign-in?next=//elsewhere.invalid/");
  await enterKey(page, server.accountKey);
  await expect(page).toHaveURL("/");
});

test("the session dies with its key, and an unsaved edit outlives it", async ({
  page,
  api,
  server,
}) => {
  const store = await createPrimitive(api, "kv");
  await ok(api.put(`${store.path}/keys/a`, { value: 1 }));
  const key = await createKey(api, { group: "default" });
  await signIn(page, key.key);
  await page.goto(`/primitives/${store.id}?key=a`);
  await textbox(page, "Value").fill("2");

  await ok(api.delete(`/v1/api-keys/${key.id}`));
  await button(page, "Save").click();
  await enterKey(page, server.accountKey);
  await expect(textbox(page, "Value")).toHaveText("2");
  await expect(page.getByText("Unsaved")).toBeVisible();
});

test("a cookie changes nothing from another origin", async ({ page, server }) => {
  await signIn(page, server.accountKey);
  const headers = { origin: "http://elsewhere.invalid" };
  const answer = await page.request.post("/v1/groups", { data: { name: "forged" }, headers });
  expect(answer.status()).toBe(403);
  expect((await page.request.get("/v1/groups/forged")).status()).toBe(404);
});

test.describe(() => {
  test.use({ ownServer: true });

  test("the printed link signs in once", async ({ page, server, context }) => {
    await expect.poll(() => server.stdout).toMatch(/#token=\S+\s/);
    const link = /http\S+#token=\S+/.exec(server.stdout)![0];
    await page.goto(link);
    await expect(page.getByRole("heading", { name: "Overview" })).toBeVisible();

    await context.clearCookies();
    await page.goto(link);
    await expect(page.getByRole("main").getByRole("alert")).toContainText(/link/i);
    await expect(page).toHaveURL("/sign-in");
  });
});
