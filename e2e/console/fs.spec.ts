import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { type Client, listAll, ok } from "@/e2e/support/client";
import { createKey, createPrimitive, type Primitive } from "@/e2e/support/fixtures";
import { MAX_PAGE_ITEMS, MIB } from "@/lib/core/limits";
import { dragOver, dropOn, localFiles, pick, picture } from "./files";
import {
  button,
  chooseFromMenu,
  downloaded,
  expect,
  expectAccessible,
  figure,
  row,
  signIn,
  submitDialog,
  test,
  textbox,
} from "./support";

let fs: Primitive;
test.beforeEach(async ({ api }) => {
  fs = await createPrimitive(api, "fs");
});

const pathOf = (path: string) => `${fs.path}/files/${encodeURIComponent(path)}`;
const open = (page: Page, path = "") =>
  page.goto(`/primitives/${fs.id}?path=${encodeURIComponent(path)}`);
const editor = (page: Page) => textbox(page, "Content");
const paths = async (api: Client) =>
  (await listAll(api, `${fs.path}/files?recursive=1&type=file`)).map(({ path }) => path);

async function write(api: Client, files: Record<string, string | Buffer>) {
  await Promise.all(Object.entries(files).map(([path, body]) => ok(api.put(pathOf(path), body))));
}

test("the tree unfolds by keyboard, and a save changes only what was typed", async ({
  page,
  api,
}) => {
  const source = '\ufeff// Greets.\r\nexport const greeting = "héllo";\r\n';
  await write(api, { "src/lib/a #1?.ts": source, "src/main.py": "", "README.md": "# Hi" });
  await open(page);
  await expect(page.getByRole("option")).toHaveText([/src/, /README/]);
  await page.getByRole("listbox").focus();
  for (const shown of ["lib", "a #1?.ts"]) {
    await page.keyboard.press("ArrowRight");
    await expect(row(page, shown)).toBeVisible();
    await page.keyboard.press("ArrowDown");
  }
  await page.keyboard.press("Enter");
  await expect(editor(page).locator("span", { hasText: /^export$/ })).toBeVisible();

  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.type("// More\n");
  await expect(row(page, "a #1?.ts").getByLabel("unsaved")).toBeVisible();
  await expectAccessible(page, "fs-editor");
  await page.keyboard.press("ControlOrMeta+s");
  await expect(page.getByText("Saved", { exact: true })).toBeVisible();
  expect((await api.get(pathOf("src/lib/a #1?.ts"))).text).toBe(`${source}// More\r\n`);

  await page.reload();
  await expect(row(page, "a #1?.ts")).toHaveAttribute("aria-selected", "true");
  await row(page, "src").click();
  await expect(row(page, "lib")).toBeHidden();
});

test("a save never overwrites a change that was not seen", async ({ page, api }) => {
  await write(api, { "plan.md": "base" });
  await open(page, "plan.md");
  // `fill` selects behind the editor's back, which the language's arrival can undo.
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.type("mine");
  await write(api, { "plan.md": "theirs" });
  await button(page, "Save").click();
  await expect(textbox(page, "Stored content")).toHaveText("theirs");
  expect((await api.get(pathOf("plan.md"))).text).toBe("theirs");
  await submitDialog(page, "Save mine");
  expect((await api.get(pathOf("plan.md"))).text).toBe("mine");
});

test("images are drawn; other bytes and huge text are shown, but cannot be saved", async ({
  page,
  api,
}) => {
  const huge = "€\n".repeat(MIB).padStart(2 * MIB + 2, "a");
  await write(api, {
    "logo.png": await picture(page, 240),
    "latin.txt": Buffer.from("caf\xe9", "latin1"),
    "huge.log": huge,
  });
  await open(page, "logo.png");
  const image = page.getByRole("img", { name: "logo.png" });
  await expect(image).toHaveJSProperty("naturalWidth", 240);
  await write(api, { "logo.png": await picture(page, 320) });
  await button(page, "Refresh").click();
  await expect(image).toHaveJSProperty("naturalWidth", 320);

  await row(page, "latin.txt").click();
  await expect(page.getByLabel("Hex dump")).toContainText("63 61 66 e9");
  await expect(button(page, "Save")).toBeHidden();
  await row(page, "huge.log").click();
  await expect(page.getByText("The first 64 KiB only")).toBeVisible();
  await expect(editor(page)).toContainText("aa€");
  await expect(button(page, "Save")).toBeHidden();
  const { bytes } = await downloaded(page, () => button(page, "Download").click());
  expect(bytes.equals(Buffer.from(huge))).toBe(true);
});

test("a search finds text, patterns and names, and opens the line", async ({ page, api }) => {
  await write(api, {
    "src/deep.js": `${"// filler\n".repeat(499)}return Needle(1);\n`,
    "notes.md": "a needle( here",
  });
  await open(page);
  const search = page.getByLabel("Search in files");
  await search.fill("needle(");
  await expect(page.getByRole("option")).toHaveText([/notes.md:1/, /src\/deep.js:500/]);
  await page.getByRole("option").last().click();
  await expect(editor(page).getByText("Needle")).toBeInViewport();
  await expectAccessible(page, "fs-search");
  await page.getByLabel("Match case").check();
  await expect(page.getByRole("option")).toHaveText([/notes.md/]);

  await page.getByLabel("Regex").check();
  await expect(page.getByRole("alert").filter({ hasText: "Pattern" })).toBeVisible();
  await search.fill("[Nn]eedle");
  await textbox(page, "Only files like").fill("*.js");
  await expect(page.getByRole("option")).toHaveText([/deep.js/]);
  await page.getByLabel("Names").check();
  await search.fill("note");
  await expect(page.getByRole("option")).toHaveText([/notes.md/]);
});

test("dropped files and folders are uploaded, and replace nothing unasked", async ({
  page,
  api,
}) => {
  await write(api, { "app/note.txt": "old", "open.txt": "untouched" });
  const local = localFiles({
    "note.txt": "new",
    "pkg/a.ts": "let a;",
    "pkg/sub/é.txt": "",
    "extra/b.txt": "b",
  });
  await open(page, "open.txt");
  const dragged = [join(local, "note.txt"), join(local, "pkg")];
  await dragOver(row(page, "app"), dragged);
  await expect(page.getByText("Drop to upload to app/")).toBeVisible();
  await expectAccessible(page, "fs-drop");
  await dropOn(row(page, "app"), dragged);
  await expect(page.getByRole("dialog", { name: "Replace 1 file?" })).toContainText("app/note.txt");
  expect((await api.get(pathOf("app/note.txt"))).text).toBe("old");
  await submitDialog(page, "Replace");
  await expect.poll(async () => (await api.get(pathOf("app/note.txt"))).text).toBe("new");
  expect((await api.get(pathOf("app/pkg/a.ts"))).headers["content-type"]).not.toMatch(/video/);

  await dropOn(editor(page), [join(local, "note.txt")]);
  await expect(row(page, "note.txt")).toBeVisible();
  await expect(editor(page)).toHaveText("untouched");
  await pick(page, "Upload a folder", join(local, "extra"));
  await expect(row(page, "extra")).toBeVisible();
  expect(await paths(api)).toEqual([
    "app/note.txt",
    "app/pkg/a.ts",
    "app/pkg/sub/é.txt",
    "extra/b.txt",
    "note.txt",
    "open.txt",
  ]);
});

test("an archive unpacks, pages in the tree, and downloads again", async ({ page, api }) => {
  const names = Array.from(
    { length: MAX_PAGE_ITEMS + 1 },
    (_, n) => `many/${String(n).padStart(4, "0")}`,
  );
  const local = localFiles(Object.fromEntries(names.map((name) => [name, name])));
  symlinkSync("0000", join(local, "many/link"));
  execFileSync("tar", ["-czf", "in.tgz", "many"], { cwd: local });
  await open(page);
  await chooseFromMenu(page, "Actions for this folder", "Unpack an archive here");
  await page.getByLabel("A .tar or .tar.gz file").setInputFiles(join(local, "in.tgz"));
  await submitDialog(page, "Unpack");
  await expect(page.getByRole("dialog", { name: "Unpacked 1,001 files" })).toContainText(
    "many/link",
  );
  await page.keyboard.press("Escape");
  expect(await paths(api)).toEqual(names);

  await row(page, "many").click();
  await expect(row(page, "0000")).toBeVisible();
  await page.keyboard.press("End");
  await row(page, "Show more").click();
  await expect(row(page, "1000")).toBeVisible();

  const { name, bytes } = await downloaded(page, () =>
    button(page, "Download as an archive").click(),
  );
  expect(name).toBe("many.tar.gz");
  expect(execFileSync("tar", ["-xzO"], { input: bytes }).toString()).toBe(names.join(""));
});

test("files and folders are made, moved, copied and deleted", async ({ page, api }) => {
  await open(page);
  await expect(page.getByText("No files yet")).toBeVisible();
  await expectAccessible(page, "fs-empty");
  await chooseFromMenu(page, "Actions for this folder", "New folder");
  await submitDialog(page, "Create", { Path: "docs" });
  await button(page, "New file").click();
  await expect(textbox(page, "Path")).toHaveValue("docs/");
  await submitDialog(page, "Create", { Path: "docs/a.md" });
  await expect(figure(page, "Size")).toHaveText("0 B");
  await chooseFromMenu(page, "Actions for this file", "Make a copy");
  await submitDialog(page, "Copy", { Path: "b.md" });
  await chooseFromMenu(page, "Actions for this folder", "Rename or move");
  await submitDialog(page, "Move", { Path: "notes" });
  await expect(page.getByRole("heading", { name: "notes/a.md" })).toBeVisible();
  expect(await paths(api)).toEqual(["b.md", "notes/a.md"]);

  await chooseFromMenu(page, "Actions for this folder", "Delete folder");
  await submitDialog(page, "Delete");
  await row(page, "b.md").click();
  await button(page, "Delete file").click();
  await submitDialog(page, "Delete");
  await expect(page.getByText("No files yet")).toBeVisible();
  expect(await paths(api)).toEqual([]);
});

test("a key that may only read gets no way to change anything", async ({ page, api }) => {
  await write(api, { "a.txt": "text" });
  await signIn(page, (await createKey(api, { group: "default", tools: ["fs_read"] })).key);
  await open(page, "a.txt");
  await expect(editor(page)).toHaveAttribute("aria-readonly", "true");
  await expect(button(page, /^(Upload|New file|Save|Actions for this f)/)).toHaveCount(0);
});
