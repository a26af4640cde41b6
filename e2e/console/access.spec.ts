import { ok } from "@/e2e/support/client";
import { createGroup, createKey, createPrimitive } from "@/e2e/support/fixtures";
import {
  button,
  chooseFromMenu,
  copied,
  expect,
  expectAccessible,
  submitDialog,
  test,
  textbox,
} from "./support";

test("an API key is made with chosen tools, shown once, changed and revoked", async ({
  page,
  api,
}) => {
  const group = await createGroup(api);
  await page.goto(`/api-keys?group=${group}`);
  await button(page, "New API key").click();
  await button(page, "None").click();
  await page.getByRole("checkbox", { name: "kv_get" }).check();
  await expectAccessible(page, "new-api-key");
  await submitDialog(page, "Create", { Name: "reader", "Expires in (optional)": "2d" });
  const secret = await copied(page, "API key");
  await expectAccessible(page, "api-key-secret");
  await submitDialog(page, "Done");
  await expect(page.getByRole("row", { name: "reader" })).toContainText("1 tool");
  expect(await page.content()).not.toContain(secret);
  const me = () => api.as(secret).get("/v1/me");
  expect(await ok(me())).toMatchObject({
    group,
    tools: ["kv_get"],
    expires_at: expect.any(Number),
  });

  await chooseFromMenu(page, "Actions for reader", "Edit tools");
  await page.getByRole("checkbox", { name: "kv_list" }).check();
  await submitDialog(page, "Save");
  expect((await ok(me())).tools).toEqual(["kv_get", "kv_list"]);

  await chooseFromMenu(page, "Actions for reader", "Disable");
  await submitDialog(page, "Disable");
  await expect(page.getByRole("row", { name: "reader" })).toContainText("Disabled");
  expect((await me()).status).toBe(401);
  await expectAccessible(page, "api-keys");
  await chooseFromMenu(page, "Actions for reader", "Enable");
  await expect.poll(async () => (await me()).status).toBe(200);

  await chooseFromMenu(page, "Actions for reader", "Revoke");
  await submitDialog(page, "Revoke");
  await expect(page.getByText("No API keys yet")).toBeVisible();
  expect((await me()).status).toBe(401);
});

test("an account key is made on purpose only", async ({ page, api }) => {
  await page.goto("/api-keys");
  await button(page, "New API key").click();
  await expect(page.getByRole("radio", { name: "One group" })).toBeChecked();
  await page.getByRole("radio", { name: "Whole workspace" }).check();
  await submitDialog(page, "Create", { Name: "operator" });
  const me = await ok(api.as(await copied(page, "API key")).get("/v1/me"));
  expect(me).toMatchObject({ name: "operator", group: null });
});

test("the audit log filters by group, actor, action, target and time", async ({ page, api }) => {
  const group = await createGroup(api);
  const store = await createPrimitive(api, "kv", group);
  const agent = await createKey(api, { group, tools: ["kv_set"] });
  await ok(
    agent.api.post(`${store.path}/mset`, {
      items: ["<b>a</b>", "b"].map((key) => ({ key, value: 1 })),
    }),
  );
  await agent.api.delete(`${store.path}/keys/b`);
  await ok(api.put(`${store.path}/keys/c`, { value: 1 }));
  const rows = page.getByRole("rowgroup").last().getByRole("row");
  const filter = (name: string) => page.getByRole("combobox", { name });

  await page.goto("/audit");
  await filter("Group").fill(group);
  await expect(rows.first()).toContainText(`kv.set${group} / ${store.name}c`);
  await expectAccessible(page, "audit");
  await filter("Actor").fill(agent.name);
  await expect(rows).toHaveText([/kv\.delete.*Refused/, /kv\.set.*<b>a<\/b>\+1/]);
  await filter("Action").fill("kv.set");
  await expect(rows).toHaveCount(1);
  await button(page, "Details of kv.set").click();
  expect(JSON.parse(await copied(page, "entry")).targets).toEqual(["<b>a</b>", "b"]);
  await expectAccessible(page, "audit-entry");

  await page.goto(`/primitives/${store.id}/audit?target=c`);
  await expect(rows).toHaveText([/kv\.set/]);
  await button(page, "Any time").click();
  await textbox(page, "Until").fill("2020-01-01T00:00");
  await submitDialog(page, "Apply");
  await button(page, "Clear filters").click();
  await expect(rows.last()).toContainText("primitive.create");
  await expectAccessible(page, "primitive-audit");
});
