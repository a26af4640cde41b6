import { ok } from "@/e2e/support/client";
import { createGroup, createPrimitive, fork, snapshot } from "@/e2e/support/fixtures";
import {
  button,
  chooseFromMenu,
  downloaded,
  expect,
  expectAccessible,
  figure,
  submitDialog,
  test,
  textbox,
} from "./support";

test("snapshots are taken, restored, forked and deleted", async ({ page, api }) => {
  const store = await createPrimitive(api, "kv", await createGroup(api), "orders");
  const moments = page.getByRole("list", { name: "Timeline" }).getByRole("listitem");
  await ok(api.put(`${store.path}/keys/a`, { value: "old" }));
  await page.goto(`/primitives/${store.id}/history`);
  await expect(page.getByText("No forks yet")).toBeVisible();
  await expectAccessible(page, "history-empty");
  await button(page, "Take snapshot").click();
  await submitDialog(page, "Take snapshot", { "Label (optional)": "good" });
  await expect(moments).toHaveText([/Live data/, /good/, /Created/]);

  await ok(api.put(`${store.path}/keys/a`, { value: "new" }));
  await button(page, "Restore").click();
  await expect(page.getByRole("dialog")).toContainText("Every change since then");
  await expectAccessible(page, "restore");
  await submitDialog(page, "Restore");
  expect((await ok(api.get(`${store.path}/keys/a`))).value).toBe("old");

  // The restore first kept the live data as a snapshot.
  await chooseFromMenu(page, /^Actions for snapshot/, "Fork from here");
  await submitDialog(page, "Fork", { "Name (optional)": "rescued" });
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("rescued");
  await page.getByRole("option").click();
  await expect(textbox(page, "Value")).toHaveText('"new"');

  await page.goto(`/primitives/${store.id}/history`);
  await chooseFromMenu(page, "Actions for good", "Delete");
  await submitDialog(page, "Cancel");
  await expect(button(page, "Actions for good")).toBeFocused();
  await chooseFromMenu(page, "Actions for good", "Delete");
  await submitDialog(page, "Delete");
  await expect(moments).toHaveText([/Live data/, /snapshot/, /Created/]);
});

test("the fork tree shows ancestors, siblings and descendants", async ({ page, api }) => {
  const root = await createPrimitive(api, "kv", await createGroup(api), "root");
  const left = await fork(api, root, { name: "left" });
  await fork(api, root, { name: "right" });
  await fork(api, left, { name: "leaf" });
  await snapshot(api, left, "before-deploy");
  await snapshot(api, left);
  const forksOf = (name: string) =>
    page.getByRole("list", { name: `Forks of ${name}` }).getByRole("link");

  await page.goto(`/primitives/${left.id}/history`);
  await expect(forksOf("root")).toHaveText([/left/, /leaf/, /right/]);
  await expect(forksOf("left")).toHaveText([/leaf/]);
  await expect(forksOf("root").first()).toHaveAttribute("aria-current", "true");
  await expectAccessible(page, "history");

  await ok(api.delete(root.path));
  await forksOf("left").click();
  await expect(page.getByRole("region", { name: "Fork tree" })).toContainText("Forked from root");
  await expect(forksOf("left")).toHaveAttribute("aria-current", "true");
});

test("a paused primitive says so, and keeps its stats and history", async ({ page, api }) => {
  const store = await createPrimitive(api, "kv");
  await ok(api.put(`${store.path}/keys/a`, { value: 1 }));
  await page.goto(`/primitives/${store.id}`);
  await chooseFromMenu(page, "More actions", "Pause");
  await submitDialog(page, "Pause");
  await expect(page.getByRole("status").filter({ hasText: "Paused." })).toBeVisible();
  expect((await api.get(`${store.path}/keys/a`)).status).toBe(423);
  await expectAccessible(page, "paused");

  await button(page, "Snapshot").click();
  await submitDialog(page, "Take snapshot");
  await page.getByRole("link", { name: "Stats" }).click();
  await expect(figure(page, "Keys")).toHaveText("1");
  await expect(figure(page, "Snapshots")).toHaveText("1");
  await expectAccessible(page, "stats");
  await button(page, "Resume").click();
  await page.getByRole("link", { name: "Data", exact: true }).click();
  await expect(page.getByRole("option")).toHaveCount(1);
});

test("an export shows its progress, can be cancelled, and downloads", async ({
  page,
  api,
  context,
}) => {
  const store = await createPrimitive(api, "kv");
  const items = Array.from({ length: 20 }, (_, n) => ({
    key: `k${n}`,
    value: "x".repeat(500_000),
  }));
  await ok(api.post(`${store.path}/mset`, { items }));
  await page.goto(`/primitives/${store.id}/settings`);
  await expect(button(page, "Export")).toBeVisible();
  const network = await context.newCDPSession(page);
  const throttle = (downloadThroughput: number) =>
    network.send("Network.emulateNetworkConditions", {
      offline: false,
      latency: 0,
      uploadThroughput: -1,
      downloadThroughput,
    });

  await throttle(100_000);
  await button(page, "Export").click();
  await expect(page.getByRole("progressbar")).toHaveAttribute("aria-valuenow", /^[1-9]\d?$/);
  await expectAccessible(page, "export");
  await button(page, "Cancel").click();
  await expect(page.getByRole("region", { name: "Notifications" })).toBeEmpty();

  await throttle(-1);
  const { name, bytes } = await downloaded(page, () => button(page, "Export").click());
  expect(name).toBe(`default-${store.name}.sqlite`);
  expect(bytes.toString("latin1", 0, 15)).toBe("SQLite format 3");
  expect(bytes.length).toBe((await api.get(`${store.path}/export`)).bytes.length);
});
