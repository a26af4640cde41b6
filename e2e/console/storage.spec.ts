import { randomBytes } from "node:crypto";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { type Client, listAll, ok } from "@/e2e/support/client";
import { createPrimitive, type Primitive } from "@/e2e/support/fixtures";
import { MIB } from "@/lib/core/limits";
import { dropOn, localFiles, pick, picture } from "./files";
import {
  button,
  chooseFromMenu,
  copied,
  downloaded,
  expect,
  expectAccessible,
  figure,
  row,
  submitDialog,
  test,
  textbox,
} from "./support";

let store: Primitive;
test.beforeEach(async ({ api }) => {
  store = await createPrimitive(api, "storage");
});

const pathOf = (key: string) => `${store.path}/objects/${encodeURIComponent(key)}`;
const open = (page: Page, query = "") => page.goto(`/primitives/${store.id}?${query}`);
const keys = async (api: Client) =>
  (await listAll(api, `${store.path}/objects`)).map(({ key }) => key);

test("folders open, search and delete, and objects are previewed", async ({ page, api }) => {
  const png = await picture(page, 280);
  await ok(api.put(pathOf("runs/7/chart.png"), png, { "x-meta-agent": "analyst" }));
  for (const key of ["runs/7/page.html", "runs/8/log", "runs.txt"]) {
    await ok(api.put(pathOf(key), "<script>throw 1</script>"));
  }
  await open(page);
  await row(page, "runs").click();
  await row(page, "7").click();
  await row(page, "chart.png").click();
  await expect(page.getByRole("img", { name: "runs/7/chart.png" })).toHaveJSProperty(
    "naturalWidth",
    280,
  );
  await expect(figure(page, "x-meta-agent")).toHaveText("analyst");
  await expectAccessible(page, "storage-image");
  expect(await downloaded(page, () => button(page, "Download").click())).toEqual({
    name: "chart.png",
    bytes: png,
  });

  await page.getByLabel("Search by prefix").fill("pa");
  await expect(page.getByRole("option")).toHaveText([/page.html/]);
  await row(page, "page.html").click();
  await expect(textbox(page, "Content")).toHaveText("<script>throw 1</script>");
  await button(page, "Delete object").click();
  await submitDialog(page, "Delete");
  expect(await keys(api)).toEqual(["runs.txt", "runs/7/chart.png", "runs/8/log"]);

  await button(page.getByRole("navigation", { name: "Current folder" }), "runs").click();
  await expect(page.getByRole("option")).toHaveText(["7", "8"]);
  await expectAccessible(page, "storage-folders");
  await chooseFromMenu(page, "Actions for this folder", "Delete folder");
  await submitDialog(page, "Delete");
  await expect(page.getByRole("option")).toHaveText([/runs.txt/]);
  expect(await keys(api)).toEqual(["runs.txt"]);
});

test("an upload shows its progress, and a cancelled one leaves nothing", async ({ page, api }) => {
  const bytes = randomBytes(8 * MIB);
  const file = join(localFiles({ "model.bin": bytes }), "model.bin");
  await open(page, "prefix=weights/");
  await expect(page.getByText("Nothing in this folder")).toBeVisible();
  const browser = await page.context().newCDPSession(page);
  await browser.send("Network.enable");
  const throttle = (uploadThroughput: number) =>
    browser.send("Network.emulateNetworkConditions", {
      offline: false,
      latency: 0,
      downloadThroughput: -1,
      uploadThroughput,
    });

  await throttle(MIB / 16);
  await pick(page, "Upload", file);
  await expect(page.getByRole("progressbar")).toHaveAttribute("aria-valuenow", /^[1-9]\d?$/);
  await expectAccessible(page, "storage-progress");
  await button(page, "Cancel").click();
  await expect(page.getByText("Uploaded 0 of 1 file")).toBeVisible();
  expect(await keys(api)).toEqual([]);

  await throttle(-1);
  await dropOn(page.getByText("Nothing in this folder"), [file]);
  await expect(row(page, "model.bin")).toBeVisible();
  expect((await api.get(pathOf("weights/model.bin"))).bytes.equals(bytes)).toBe(true);
  await pick(page, "Upload", file);
  await expect(page.getByRole("dialog", { name: "Replace 1 file?" })).toBeVisible();
});

test("a refused file is named, and does not stop the others", async ({ page, api }) => {
  const local = localFiles({ "bad\tname": "", "good.txt": "" });
  await open(page);
  await pick(page, "Upload", [join(local, "bad\tname"), join(local, "good.txt")]);
  await expect(
    page.getByText(/Uploaded 1 of 2 files.*bad\sname.*control characters/),
  ).toBeVisible();
  expect(await keys(api)).toEqual(["good.txt"]);
});

test("signed links download and upload with no key", async ({ page, api }) => {
  await ok(api.put(pathOf("q1 report.txt"), "figures"));
  await open(page, "key=q1+report.txt");
  await button(page, "Create a signed link").click();
  await submitDialog(page, "Create link", { "Expires in": "1h" });
  await expectAccessible(page, "storage-link");
  expect(await (await fetch(await copied(page, "the link"))).text()).toBe("figures");
  await page.keyboard.press("Escape");

  await chooseFromMenu(page, "Actions for this folder", "Create an upload link");
  await page.getByLabel("Largest upload").fill("1");
  await expectAccessible(page, "storage-sign");
  await submitDialog(page, "Create link", { Key: "inbox/new.txt" });
  const url = await copied(page, "the link");
  expect((await fetch(url, { method: "PUT", body: Buffer.alloc(MIB + 1) })).status).toBe(413);
  expect((await fetch(url, { method: "PUT", body: "sent" })).status).toBe(200);
  expect((await api.get(pathOf("inbox/new.txt"))).text).toBe("sent");
});
