import { execFileSync } from "node:child_process";
import type { Page } from "@playwright/test";
import { listAll, ok } from "@/e2e/support/client";
import { createPrimitive, type Primitive } from "@/e2e/support/fixtures";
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
  store = await createPrimitive(api, "kv");
});

const pathOf = (key: string) => `${store.path}/keys/${encodeURIComponent(key)}`;
const open = (page: Page, key = "") =>
  page.goto(`/primitives/${store.id}?key=${encodeURIComponent(key)}`);
const numbered = (prefix: string, count: number) =>
  Array.from({ length: count }, (_, n) => ({ key: prefix + String(n).padStart(3, "0"), value: n }));

async function save(page: Page) {
  const answered = page.waitForResponse((response) => response.request().method() === "PUT");
  await page.keyboard.press("ControlOrMeta+s");
  expect((await answered).status()).toBe(200);
  await expect(page.getByText("Unsaved")).toBeHidden();
}

test("JSON opens, formats and saves with every digit, its order and its expiry", async ({
  page,
  api,
}) => {
  const value = '{"id":248480010225057793,"2":1.10,"1":[1e400,-0,{}],"s":"a, \\"b\\": {c}"}';
  const before = await ok(api.put(pathOf("exact"), `{"value":${value},"ttl":"1h"}`));
  await open(page, "exact");
  await expect(textbox(page, "Value")).toContainText('"id": 248480010225057793,');
  await textbox(page, "Value").fill(value);
  await button(page, "Format").click();
  await expect(textbox(page, "Value")).toContainText('"2": 1.10,');
  await save(page);

  const after = await api.get(pathOf("exact"));
  expect(after.text).toContain(`"value":${value}`);
  expect(after.body.version).toBeGreaterThan(before.version);
  expect(after.body.expires_at).toBe(before.expires_at);

  await textbox(page, "Value").fill('{"id": }');
  await expect(page.getByRole("status").filter({ hasText: "Not valid JSON" })).toBeVisible();
  await button(page, "Save").click();
  await expect(page.getByRole("alert").filter({ hasText: "not valid JSON" })).toBeVisible();
  await expectAccessible(page, "kv-invalid");
  expect((await api.get(pathOf("exact"))).text).toBe(after.text);
});

test("awkward keys open and link, and markup stays text", async ({ page, api }) => {
  const markup = '<img src=x onerror="alert(1)">';
  const keys = ["a//b", "100%", "a%2Fb", "a/", "a\\b", "q?x=1&y#z", " a+b ", "ключ 🔑", markup];
  await ok(api.post(`${store.path}/mset`, { items: keys.map((key) => ({ key, value: key })) }));
  await open(page);
  for (const key of keys) {
    await row(page, key).click();
    await expect(textbox(page, "Value")).toHaveText(JSON.stringify(key));
    await expect(page).toHaveURL((url) => url.searchParams.get("key") === key);
    await page.reload();
    await expect(textbox(page, "Value")).toHaveText(JSON.stringify(key));
  }
  await expect(page.locator("img[src=x]")).toHaveCount(0);

  await page.goBack();
  await expect(page.getByRole("heading", { level: 2 })).toHaveText("ключ 🔑");
  await open(page, "..");
  await expect(page.getByText('A name cannot be "." or "..".')).toBeVisible();
});

test("the list pages as it scrolls, and the server searches by prefix", async ({ page, api }) => {
  for (const prefix of ["a:", "b:", "c:", "d:"]) {
    await ok(api.post(`${store.path}/mset`, { items: numbered(prefix, 100) }));
  }
  await open(page);
  await expect(page.getByText("400 keys")).toBeVisible();
  await page.getByRole("searchbox").fill("d:09");
  await expect(page.getByRole("option")).toHaveCount(10);
  await page.keyboard.press("Enter");
  await expect(textbox(page, "Value")).toHaveText("90");
  await page.getByRole("searchbox").fill("zebra");
  await button(page, "Clear filters").click();

  await expect(async () => {
    await page.getByRole("listbox").press("End");
    await expect(row(page, "d:099")).toBeVisible({ timeout: 500 });
  }).toPass();
  expect(await page.getByRole("option").count()).toBeLessThan(50);
});

test("a key is created, edited and deleted by keyboard alone", async ({ page, api }) => {
  async function press(...keys: string[]) {
    for (const key of keys) await page.keyboard.press(key);
  }
  async function tabTo(name: string, role: "button" | "textbox" | "listbox" = "button") {
    const target = page.getByRole(role, { name, exact: true });
    await expect(target).toBeVisible();
    for (let stops = 0; stops < 100; stops++) {
      if (await target.evaluate((element) => element === document.activeElement)) return;
      await press("Tab");
    }
    throw new Error(`Tab never reached ${name}`);
  }
  await ok(api.put(pathOf("a"), { value: 1 }));
  await open(page);
  await tabTo("New key");
  await press("Enter", "Escape");
  await expect(button(page, "New key")).toBeFocused();
  await press("Enter", "b");
  await tabTo("Value", "textbox");
  await press("7", "Tab", "Tab", "Enter");
  await expect(page.getByRole("heading", { level: 2 })).toHaveText("b");

  await expect(row(page, "b")).toBeVisible();
  await tabTo("Keys", "listbox");
  await press("ArrowUp", "Enter");
  await expect(textbox(page, "Value")).toHaveText("1");
  await tabTo("Value", "textbox");
  await press("End", "0");
  await save(page);
  await press("Escape");
  await expect(page.getByRole("listbox")).toBeFocused();

  await press("ArrowDown", "Space");
  await tabTo("Delete selected");
  await press("Enter", "Tab", "Enter");
  await expect(page.getByRole("option")).toHaveCount(1);
  expect(await listAll(api, `${store.path}/keys?values=1`)).toMatchObject([
    { key: "a", value: 10 },
  ]);
});

test("creating never overwrites, and an expiry counts down and is edited", async ({
  page,
  api,
}) => {
  await page.clock.install();
  await ok(api.put(pathOf("taken"), { value: 1 }));
  await open(page);
  await button(page, "New key").click();
  await textbox(page, "Key").fill("taken");
  await textbox(page, "Value").fill('{"step": 3}');
  await button(page, "Create").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("already exists");
  await expectAccessible(page, "kv-new");
  await submitDialog(page, "Create", { Key: "session", "Expires in (optional)": "10.5h" });

  await expect(figure(page, "Expires")).toContainText(/10h [23]\dm/);
  await page.clock.fastForward("02:00:00");
  await expect(figure(page, "Expires")).toContainText(/8h [23]\dm/);

  await textbox(page, "Value").fill("4");
  await button(page, /^Edit expiry/).click();
  await expectAccessible(page, "kv-expiry");
  await submitDialog(page, "Set expiry", { "Expires in": "30d" });
  await expect(figure(page, "Expires")).toContainText("29d");
  await button(page, /^Edit expiry/).click();
  await submitDialog(page, "Never expire");
  await expect(figure(page, "Expires")).toContainText("never");
  await save(page);
  expect(await ok(api.get(pathOf("session")))).toMatchObject({ value: 4, expires_at: null });
});

test("a conflict shows both values, and either can be kept", async ({ page, api }) => {
  await ok(api.put(pathOf("plan"), { value: "first" }));
  await open(page, "plan");
  await textbox(page, "Value").fill('"mine"');
  await ok(api.put(pathOf("plan"), { value: "theirs" }));
  // Seeing the newer version in a refresh must not make the save overwrite it.
  await button(page, "Refresh").click();
  await expect(figure(page, "Version")).toHaveText("2");
  await button(page, "Save").click();
  await expect(textbox(page, "Stored value")).toHaveText('"theirs"');
  await expect(textbox(page, "Your value")).toHaveText('"mine"');
  await expectAccessible(page, "kv-conflict");

  await ok(api.put(pathOf("plan"), { value: "later still" }));
  await button(page, "Save mine").click();
  await expect(textbox(page, "Stored value")).toHaveText('"later still"');
  await submitDialog(page, "Discard mine");
  await expect(textbox(page, "Value")).toHaveText('"later still"');

  await textbox(page, "Value").fill('"mine again"');
  await ok(api.delete(pathOf("plan")));
  await button(page, "Save").click();
  await expect(page.getByRole("dialog")).toContainText("Deleted or expired");
  await submitDialog(page, "Save mine");
  expect((await ok(api.get(pathOf("plan")))).value).toBe("mine again");
});

test("an unsaved edit survives navigation, and a reload asks first", async ({ page, api }) => {
  await ok(api.post(`${store.path}/mset`, { items: numbered("k", 2) }));
  await open(page, "k000");
  await textbox(page, "Value").fill("[1, 2");
  await row(page, "k001").click();
  await expect(row(page, "k000").getByRole("img", { name: "unsaved" })).toBeVisible();
  await page.getByRole("link", { name: "Workspace" }).click();
  await expect(page).toHaveURL("/workspace");
  await page.goBack();
  await row(page, "k000").click();
  await expect(textbox(page, "Value")).toHaveText("[1, 2");

  const asked = page.waitForEvent("dialog");
  await page.evaluate(() => void setTimeout(() => location.reload()));
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).dismiss();
  await button(page, "Discard").click();
  await expect(textbox(page, "Value")).toHaveText("0");
});

test("bytes show as text, hex or an image, and upload and download whole", async ({
  page,
  api,
}) => {
  const stored = async () => Buffer.from((await ok(api.get(pathOf("blob")))).value, "base64");
  async function replaceWith(buffer: Buffer) {
    const chooser = page.waitForEvent("filechooser");
    await button(page, "Replace with a file").click();
    await (await chooser).setFiles({ name: "upload.bin", mimeType: "", buffer });
  }
  await open(page);
  await button(page, "New key").click();
  await page.getByRole("radio", { name: "File" }).check();
  const text = Buffer.from("\uFEFFone\r\ntwo\r\n");
  await page
    .getByLabel("File to store")
    .setInputFiles({ name: "a.txt", mimeType: "", buffer: text });
  await submitDialog(page, "Create", { Key: "blob" });
  await textbox(page, "Value").press("ControlOrMeta+End");
  await page.keyboard.type("é\n");
  await save(page);
  expect((await stored()).toString()).toBe("\uFEFFone\r\ntwo\r\né\r\n");

  const binary = Buffer.from(Array.from({ length: 1024 * 1024 }, (_, n) => 255 - (n % 256)));
  await replaceWith(binary);
  await expect(page.getByRole("region", { name: "Hex dump" })).toContainText("ff fe fd fc");
  await save(page);
  await expectAccessible(page, "kv-hex");
  const file = await downloaded(page, () => button(page, "Download the value").click());
  expect(file.bytes.equals(binary) && (await stored()).equals(binary)).toBe(true);

  await replaceWith(Buffer.alloc(1024 * 1024 + 1));
  await expect(page.getByText("A value holds at most 1 MiB")).toBeVisible();
  await button(page, "Dismiss").click();
  await replaceWith(await page.screenshot());
  await expect(page.getByRole("img", { name: "Value" })).toHaveJSProperty("naturalWidth", 1280);
  await expectAccessible(page, "kv-image");
  await page.getByRole("radio", { name: "Hex" }).check();
  await expect(page.getByRole("region", { name: "Hex dump" })).toContainText("89 50 4e 47");
});

test("a value of 1 MiB is saved whole", async ({ page, api }) => {
  const value = Array.from({ length: 131_071 }, (_, n) => 1_000_000 + n);
  await ok(api.put(pathOf("large"), { value }));
  await open(page, "large");
  await textbox(page, "Value").press("ControlOrMeta+Home");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.type("7,");
  await save(page);
  expect((await ok(api.get(pathOf("large")))).value.join()).toBe([7, ...value].join());
});

test("a counter increments exactly, and is deleted after asking", async ({ page, api }) => {
  await ok(api.put(pathOf("count"), '{"value":248480010225057793}'));
  await open(page, "count");
  await button(page, "Increment").click();
  await submitDialog(page, "Increment", { Amount: "-2" });
  await expect(textbox(page, "Value")).toHaveText("248480010225057791");

  await button(page, "Delete key").click();
  await submitDialog(page, "Cancel");
  await ok(api.get(pathOf("count")));
  await button(page, "Delete key").click();
  await submitDialog(page, "Delete");
  await expect(page.getByText("No keys yet")).toBeVisible();
  await open(page, "count");
  await expect(page.getByText("No such key")).toBeVisible();
  await expectAccessible(page, "kv-missing");
});

test("keys are deleted in bulk, by selection or by prefix", async ({ page, api }) => {
  for (const prefix of ["a:", "b:", "c:"]) {
    await ok(api.post(`${store.path}/mset`, { items: numbered(prefix, 100) }));
  }
  await open(page);
  await expect(async () => {
    await page.getByRole("listbox").press("End");
    await expect(row(page, "c:099")).toBeVisible({ timeout: 500 });
  }).toPass();
  await page.keyboard.press("Home");
  await row(page, "a:002").click({ position: { x: 20, y: 16 } });
  await page.keyboard.press("End");
  await row(page, "c:097").click({ modifiers: ["Shift"] });
  await expect(page.getByText("296 selected")).toBeVisible();
  await button(page, "Delete selected").click();
  await expectAccessible(page, "kv-bulk");
  await submitDialog(page, "Delete");
  await expect(page.getByRole("option")).toHaveText([/a:000/, /a:001/, /c:098/, /c:099/]);

  await page.getByRole("searchbox").fill("a:");
  await chooseFromMenu(page, "Actions for these keys", "Delete all with this prefix");
  await submitDialog(page, "Delete all");
  expect(await listAll(api, `${store.path}/keys`)).toMatchObject([
    { key: "c:098" },
    { key: "c:099" },
  ]);
});

test("the curl commands do what the view does", async ({ page, api, server }) => {
  const key = "it's $(a) [b] {c}//d";
  await ok(api.put(pathOf(key), { value: "reached" }));
  await ok(api.put(pathOf("other"), { value: 0 }));
  async function run(title: string) {
    const env = { ...process.env, PRIMITIVES_API_KEY: server.accountKey };
    const command = await copied(page, title);
    return JSON.parse(execFileSync("sh", ["-c", command], { env, stdio: "pipe" }).toString());
  }
  await open(page, key);
  await button(page, "Show the key as curl").click();
  await expectAccessible(page, "curl");
  expect((await run("Get this key")).value).toBe("reached");
  expect((await run("Replace it, unless it has changed")).value).toBe("new value");

  await page.keyboard.press("Escape");
  await page.getByRole("searchbox").fill("it's $");
  await button(page, "Show the list as curl").click();
  expect((await run("List these keys")).data).toMatchObject([{ key }]);
});
