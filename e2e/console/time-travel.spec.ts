import type { Page } from "@playwright/test";
import { ok } from "@/e2e/support/client";
import { createGroup, createKey, createPrimitive, fork, snapshot } from "@/e2e/support/fixtures";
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

const changes = (page: Page) => page.getByRole("listbox", { name: "Changes" }).getByRole("option");
const table = (page: Page, name: string) => page.getByRole("table", { name, exact: true });

test("a snapshot is browsed read-only, even while paused", async ({ page, api }) => {
  const store = await createPrimitive(api, "kv", await createGroup(api), "orders");
  await ok(api.put(`${store.path}/keys/a`, { value: "old" }));
  await snapshot(api, store, "good");
  await ok(api.put(`${store.path}/keys/a`, { value: "new" }));
  await ok(api.put(`${store.path}/keys/b`, { value: 2 }));

  await page.goto(`/primitives/${store.id}?key=a`);
  await textbox(page, "Value").fill('"unsaved"');
  await ok(api.post(`${store.path}/pause`));
  await page.getByRole("link", { name: "History", exact: true }).click();
  await page.getByRole("link", { name: "Browse" }).click();
  await expect(page.getByText("Showing “good”")).toBeVisible();
  await expect(page.getByRole("option")).toHaveCount(1);
  await page.getByRole("option").click();
  await expect(textbox(page, "Value")).toHaveText('"old"');
  await expect(button(page, /^(New key|Save|Delete)/)).toHaveCount(0);

  await ok(api.post(`${store.path}/resume`));
  await page.reload();
  await expect(textbox(page, "Value")).toHaveText('"old"');
  await expectAccessible(page, "at-snapshot");
  await page.getByRole("link", { name: "Back to live" }).click();
  await expect(page.getByRole("option")).toHaveCount(2);
});

const PASTS = {
  kv: { write: (api, path, key) => api.put(`${path}/keys/${key}`, { value: 1 }) },
  fs: { write: (api, path, name) => api.put(`${path}/files/${name}`, "text") },
  storage: { write: (api, path, key) => api.put(`${path}/objects/${key}`, "text") },
  vault: { write: (api, path, name) => api.put(`${path}/secrets/${name}`, { value: "x" }) },
  db: { write: (api, path, name) => api.post(`${path}/exec`, { sql: `create table ${name} (x)` }) },
  queue: {
    write: (api, path, name) => api.post(`${path}/queues/${name}/send`, { jobs: [{ body: 1 }] }),
  },
  memory: { write: (api, path, text) => api.post(`${path}/memories`, { memories: [{ text }] }) },
};

for (const [type, { write }] of Object.entries(PASTS)) {
  test(`${type}: the pane follows writes as they happen, and shows a snapshot`, async ({
    page,
    api,
  }) => {
    const primitive = await createPrimitive(api, type);
    await ok(write(api, primitive.path, "earlier"));
    const id = await snapshot(api, primitive);
    await page.goto(`/primitives/${primitive.id}`);
    await expect(page.getByText("earlier").first()).toBeVisible();
    await ok(write(api, primitive.path, "afterwards"));
    await expect(page.getByText("afterwards").first()).toBeVisible();

    const refused: string[] = [];
    page.on("response", (response) => response.status() >= 400 && refused.push(response.url()));
    await page.goto(`/primitives/${primitive.id}?snapshot=${id}`);
    await expect(page.getByText("earlier").first()).toBeVisible();
    await expect(page.getByText("afterwards")).toHaveCount(0);
    await expectAccessible(page, `at-snapshot-${type}`);
    await page.getByRole("link", { name: "Changes" }).click();
    await expect(changes(page)).toHaveText([/^Added/]);
    await changes(page).click();
    await expectAccessible(page, `changes-${type}`);
    expect(refused).toEqual([]);
  });
}

test("a fork is reviewed, merged through a conflict, and the merge undone", async ({
  page,
  api,
}) => {
  const store = await createPrimitive(api, "kv", await createGroup(api), "orders");
  const set = ({ path }, key, json) => ok(api.put(`${path}/keys/${key}`, `{"value":${json}}`));
  const read = async (key) => (await api.get(`${store.path}/keys/${key}`)).body.value;
  await set(store, "order:1", '{"id":248480010225057793,"note":"<b>hi</b>","state":"open"}');
  await set(store, "limit", 1);
  await set(store, "stale", 1);
  const trial = await fork(api, store, { name: "trial", ttl: "2h" });
  await set(trial, "order:1", '{"id":248480010225057794,"note":"<b>hi</b>","state":"paid"}');
  await set(trial, "limit", 2);
  await set(trial, "fresh", true);
  await ok(api.delete(`${trial.path}/keys/stale`));
  await set(store, "limit", 3);

  await page.goto(`/primitives/${trial.id}/changes`);
  await expect(page.getByText("Deleted in")).toBeVisible();
  await expect(changes(page)).toHaveText([
    "Addedfresh",
    "ChangedlimitConflict",
    "Changedorder:1",
    "Removedstale",
  ]);
  await expect(page.getByText("3 changes to merge, 1 conflict.")).toBeVisible();
  await changes(page).nth(2).click();
  await expect(table(page, "Value").getByRole("deletion")).toHaveText([
    /248480010225057793/,
    /open/,
  ]);
  await expect(table(page, "Value").getByRole("insertion")).toHaveText([
    /248480010225057794/,
    /paid/,
  ]);
  await expect(table(page, "Value")).toContainText("<b>hi</b>");
  await expectAccessible(page, "review");
  await changes(page).nth(1).click();
  await expect(page.getByText("orders has changed this too")).toBeVisible();

  await button(page, "Merge").click();
  await page.getByRole("combobox", { name: "Where both have changed" }).selectOption("theirs");
  await expectAccessible(page, "merge");
  await submitDialog(page, "Merge");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("orders");
  expect([await read("limit"), await read("fresh"), await read("stale")]).toEqual([
    2,
    true,
    undefined,
  ]);
  await button(page, "Undo").click();
  await expect.poll(() => read("limit")).toBe(3);
});

test("files are compared as text, and tables as rows", async ({ page, api }) => {
  const files = await createPrimitive(api, "fs");
  const lines = Array.from(
    { length: 40 },
    (_, index) => `const line${index + 1} = ${index};\n`,
  ).join("");
  await ok(api.put(`${files.path}/files/src/app.ts`, lines));
  const edited = await fork(api, files);
  await ok(
    api.post(`${edited.path}/edit`, {
      path: "src/app.ts",
      old: "line20 = 19",
      new: "renamed = 19",
    }),
  );
  await page.goto(`/primitives/${edited.id}/changes?key=src/app.ts`);
  await expect(table(page, "Content").getByRole("deletion")).toHaveText("const line20 = 19;");
  await expect(table(page, "Content").getByRole("insertion")).toHaveText("const renamed = 19;");
  await expect(table(page, "Content")).toContainText("16 unchanged lines");
  await expectAccessible(page, "review-files");

  const database = await createPrimitive(api, "db");
  const exec = ({ path }, sql) => ok(api.post(`${path}/exec`, { sql }));
  await exec(
    database,
    "create table t (id integer primary key, n, note); insert into t values (1, 9007199254740993, null), (2, 5, 'x')",
  );
  const migrated = await fork(api, database);
  await exec(
    migrated,
    "update t set n = n + 1 where id = 1; delete from t where id = 2; insert into t values (3, 0, ''); create index by_n on t (n)",
  );
  await page.goto(`/primitives/${migrated.id}/changes?key=t`);
  await expect(table(page, "Schema").getByRole("insertion").last()).toContainText("by_n");
  await expect(table(page, "Rows").getByRole("insertion")).toHaveText("9007199254740994");
  await expect(page.getByText("1 added, 1 changed, 1 removed")).toBeVisible();
  await expectAccessible(page, "review-rows");
  await exec(database, "insert into t values (9, 9, 9)");
  await page.reload();
  await expect(page.getByText("cannot take this merge")).toBeVisible();
  await expect(button(page, "Merge")).toBeDisabled();
});

test("a restore shows what it will change, and can be undone later", async ({ page, api }) => {
  const store = await createPrimitive(api, "kv");
  await page.goto(`/primitives/${store.id}/changes`);
  await expect(page.getByText("Nothing to compare with yet")).toBeVisible();
  await ok(api.put(`${store.path}/keys/a`, { value: "old" }));
  await snapshot(api, store, "good");
  await ok(api.put(`${store.path}/keys/a`, { value: "new" }));
  await ok(api.put(`${store.path}/keys/b`, { value: 2 }));
  const read = async () => (await api.get(`${store.path}/keys/a`)).body.value;

  await page.goto(`/primitives/${store.id}/history`);
  await button(page, "Restore").click();
  await expect(
    page.getByRole("list", { name: "What would change" }).getByRole("listitem"),
  ).toHaveText(["Changeda", "Removedb"]);
  await expectAccessible(page, "restore-preview");
  await submitDialog(page, "Restore");
  await expect(button(page, "Undo")).toBeVisible();
  expect(await read()).toBe("old");
  await page.reload();
  await expect(button(page, "Undo restore")).toBeVisible();
  await expectAccessible(page, "undo-offer");
  await button(page, "Undo restore").click();
  await submitDialog(page, "Undo");
  expect(await read()).toBe("new");
});

test("a group is checkpointed, restored, forked and scheduled", async ({ page, api }) => {
  const group = await createGroup(api);
  const store = await createPrimitive(api, "kv", group);
  await createPrimitive(api, "fs", group);
  const moments = page.getByRole("list", { name: "Timeline" }).getByRole("listitem");
  await page.goto(`/groups/${group}/checkpoints`);
  await button(page, "Take checkpoint").click();
  await submitDialog(page, "Take checkpoint", { "Label (optional)": "before-run" });
  await expect(moments).toHaveText([/Live data/, /before-run.*2 primitives/, /Created/]);

  await ok(api.put(`${store.path}/keys/a`, { value: 1 }));
  await button(page, "Restore").click();
  await submitDialog(page, "Restore");
  expect((await api.get(`${store.path}/keys/a`)).status).toBe(404);

  await button(page, "Schedule").click();
  await submitDialog(page, "Save", { Every: "90m" });
  expect((await ok(api.get(`/v1/groups/${group}`))).checkpoint_every).toBe(5400);
  await expect(page.getByText("Every 1h 30m")).toBeVisible();
  await expectAccessible(page, "checkpoints");
  await chooseFromMenu(page, "Actions for before-run", "Fork from here");
  await submitDialog(page, "Fork", { "New group": `${group}-copy` });
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(`${group}-copy`);

  await page.goto(`/groups/${group}/checkpoints`);
  await button(page, "Take checkpoint").click();
  await submitDialog(page, "Take checkpoint", { "Label (optional)": "spare" });
  await chooseFromMenu(page, "Actions for spare", "Delete");
  await submitDialog(page, "Delete");
  await expect(moments).toHaveCount(3);

  // An agent can go back to its operator's checkpoint, but cannot delete it.
  await signIn(page, (await createKey(api, { group })).key);
  await page.reload();
  await expect(button(page, "Restore")).toBeVisible();
  await expect(button(page, /^(Actions for before-run|Schedule)/)).toHaveCount(0);
});
