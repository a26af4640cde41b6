import type { Locator, Page } from "@playwright/test";
import { ok } from "@/e2e/support/client";
import { createKey } from "@/e2e/support/fixtures";
import { createDatabase, ENDLESS, type Sql } from "@/e2e/support/sql";
import {
  button,
  chooseFromMenu,
  downloaded,
  expect,
  expectAccessible,
  signIn,
  submitDialog,
  test,
  textbox,
} from "./support";

const SHOP = `
  CREATE TABLE customers (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, balance INTEGER DEFAULT 0, notes TEXT, photo BLOB);
  CREATE INDEX by_name ON customers (name);
  CREATE TABLE "odd ""name""" (a TEXT, b INT, "c?" ANY, PRIMARY KEY (b, a)) WITHOUT ROWID;
  CREATE VIEW debtors AS SELECT name, notes FROM customers WHERE balance < 0;
  INSERT INTO customers VALUES
    (1, 'Ada', 9007199254740993, NULL, x'89504e47'),
    (2, '=cmd()', -5, printf('%.*c', 3000, 'x') || char(13, 10) || 'end', NULL),
    (3, '<b>Bo</b>', 12, '', NULL);
  INSERT INTO "odd ""name""" VALUES ('k', 9007199254740993, 1), ('k', 9007199254740992, 2)`;

const open = (page: Page, db: Sql, query = ""): Promise<unknown> =>
  page.goto(`/primitives/${db.primitive.id}${query}`);
const column = (page: Page, position: number): Locator =>
  page.locator(`tbody td:nth-of-type(${position})`);

async function run(page: Page, sql: string): Promise<void> {
  await textbox(page, "SQL").fill(sql);
  await page.keyboard.press("ControlOrMeta+Enter");
}

test("the editor completes names, runs SQL, shows errors and keeps a history", async ({
  page,
  api,
}) => {
  await open(page, await createDatabase(api, SHOP), "?view=sql");
  await textbox(page, "SQL").pressSequentially("SELECT bala");
  await page.getByRole("option", { name: "balance" }).click();
  await textbox(page, "SQL").pressSequentially(", notes FROM cust");
  await expect(page.getByRole("option", { name: "customers" })).toBeVisible();
  await expectAccessible(page, "db-completion");
  await textbox(page, "SQL").pressSequentially("omers");
  await button(page, "Run").click();
  await expect(column(page, 1)).toHaveText(["9007199254740993", "-5", "12"]);
  await expect(column(page, 2)).toHaveText(["NULL", /^x+…$/, ""]);
  await expectAccessible(page, "db-sql");

  await run(page, "DELETE FROM customers; SELECT * FROM nowhere");
  await expect(page.getByText("no such table: nowhere")).toBeVisible();
  await run(page, "UPDATE customers SET balance = 1.5; SELECT sum(balance) FROM customers");
  await expect(column(page, 1)).toHaveText(["4.5"]);
  await expect(page.getByText("3 rows changed")).toBeVisible();

  await page.reload();
  await button(page, "Past queries").click();
  await expectAccessible(page, "db-history");
  await button(page, /^SELECT balance/).click();
  await expect(textbox(page, "SQL")).toHaveText("SELECT balance, notes FROM customers");
});

test("long results and tables render only the rows in view", async ({ page, api }) => {
  const db = await createDatabase(api, `CREATE TABLE t AS ${ENDLESS} SELECT i FROM n LIMIT 100000`);
  const scrollToEnd = () =>
    page.getByRole("table").evaluate(({ parentElement }) => parentElement?.scrollTo(0, 1e9));
  await open(page, db, "?view=sql");
  await run(page, "SELECT * FROM t");
  await expect(page.getByText("100,000 rows")).toBeVisible();
  await scrollToEnd();
  await expect(column(page, 1).last()).toHaveText("100000");
  expect(await column(page, 1).count()).toBeLessThan(60);

  await open(page, db, "?table=t");
  await expect(column(page, 1).first()).toHaveText("1");
  await expect(async () => {
    await scrollToEnd();
    expect(Number(await column(page, 1).last().textContent())).toBeGreaterThan(400);
  }).toPass();
  await page.getByRole("searchbox", { name: "Filter rows" }).fill("99999");
  await expect(column(page, 1)).toHaveText(["99999"]);
});

test("a table of 1,500 columns renders those in view, and is searched in all", async ({
  page,
  api,
}) => {
  const columns = Array.from({ length: 1500 }, (_, at) => `'r' || i || 'c${at}' AS c${at}`);
  const db = await createDatabase(
    api,
    `CREATE TABLE t AS ${ENDLESS} SELECT ${columns} FROM n LIMIT 50`,
  );
  await open(page, db, "?table=t");
  await page.getByRole("searchbox", { name: "Filter rows" }).fill("r42c1499");
  await expect(column(page, 1)).toHaveText(["r42c0"]);
  expect(await page.getByRole("cell").count()).toBeLessThan(30);
  await page.getByRole("table").evaluate(({ parentElement }) => parentElement?.scrollTo(1e9, 0));
  await expect(page.getByRole("cell", { name: "r42c1499" })).toBeInViewport();
  await expect(button(page, "c1499")).toBeInViewport();
});

test("a table sorts and filters from the address, and downloads whole values", async ({
  page,
  api,
}) => {
  await open(page, await createDatabase(api, SHOP));
  await page.getByRole("option", { name: "customers" }).click();
  await button(page, "balance").click();
  await expect(column(page, 2)).toHaveText(["=cmd()", "<b>Bo</b>", "Ada"]);
  await expectAccessible(page, "db-table");
  await button(page, "balance").click();
  await page.getByLabel("Column", { exact: true }).selectOption("balance");

  await page.getByLabel("Condition").selectOption("<");

  await page.getByRole("searchbox", { name: "Filter rows" }).fill("100");
  await expect(page).toHaveURL(/value=100/);
  await page.reload();
  await expect(column(page, 2)).toHaveText(["<b>Bo</b>", "=cmd()"]);
  expect(
    (await downloaded(page, () => button(page, "Download CSV").click())).bytes.toString(),
  ).toBe(
    `\uFEFF"id","name","balance","notes","photo"\r\n3,"<b>Bo</b>",12,"",\r\n` +
      `2,"'=cmd()",-5,"${"x".repeat(3000)}\r\nend",\r\n`,
  );

  await page.getByRole("searchbox", { name: "Filter rows" }).fill("-100");
  await button(page, "Clear filters").click();
  await expect(page.getByText("3 rows")).toBeVisible();
  await page.getByRole("radio", { name: "Schema" }).check();
  await expect(page.getByRole("region", { name: "Indexes" })).toContainText("by_name");
  await expectAccessible(page, "db-schema");
});

test("rows are added, edited and deleted without touching other values", async ({ page, api }) => {
  const db = await createDatabase(api, SHOP);
  await open(page, db, "?table=customers");
  await button(page, "Open row 2").click();
  await textbox(page, "balance").fill("lots");
  await button(page, "Save").click();
  await expect(page.getByText("balance must be a number")).toBeVisible();
  await expectAccessible(page, "db-row");
  await submitDialog(page, "Save", { balance: "9223372036854775807", photo: "00 ff" });
  await expect(column(page, 3).nth(1)).toHaveText("9223372036854775807");
  expect(await db.rows("SELECT length(notes), hex(photo) FROM customers WHERE id = 2")).toEqual([
    [3005, "00FF"],
  ]);

  await button(page, "New row").click();
  await submitDialog(page, "Add row", { name: "007" });
  expect(await db.rows("SELECT * FROM customers WHERE id = 4")).toEqual([
    [4, "007", 0, null, null],
  ]);

  await page.getByRole("option", { name: 'odd "name"' }).click();
  await expect(column(page, 3)).toHaveText(["2", "1"]);
  await button(page, "Open row 2").click();
  await page.getByLabel("Type of c?").selectOption("NULL");
  await textbox(page, "a").press("ControlOrMeta+s");
  await expect(column(page, 3)).toHaveText(["2", "NULL"]);
  await button(page, "Open row 1").click();
  await button(page, "Delete row").click();
  await button(page, "Delete").click();
  await expect(column(page, 2)).toHaveText(["9007199254740993"]);
});

test("a branch is made, changed apart, promoted and deleted", async ({ page, api }) => {
  const db = await createDatabase(api, SHOP);
  const branch = page.getByRole("combobox", { name: "Branch" });
  await open(page, db, "?view=sql");
  await chooseFromMenu(page, "Branch actions", "New branch");
  await submitDialog(page, "Create branch", { Name: "trial" });
  await expect(branch).toHaveValue("trial");
  await run(page, "DELETE FROM customers");
  await expect(page.getByText("3 rows changed")).toBeVisible();
  expect(await db.value("SELECT count(*) FROM customers")).toBe(3);

  await chooseFromMenu(page, "Branch actions", "Promote to main");
  await submitDialog(page, "Promote");
  await expect(branch).toHaveValue("main");
  expect(await db.value("SELECT count(*) FROM customers")).toBe(0);
  await branch.selectOption("trial");
  await chooseFromMenu(page, "Branch actions", "Delete branch");
  await submitDialog(page, "Delete");
  await expect(branch.getByRole("option")).toHaveText(["main"]);
});

test("a script is imported, and its export fills another database", async ({ page, api }) => {
  const pick = (name: string, buffer: Buffer) =>
    page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer });
  await open(page, await createDatabase(api));
  await expect(page.getByText("No tables yet")).toBeVisible();
  await expectAccessible(page, "db-empty");
  await pick("shop.sql", Buffer.from(`\uFEFF${SHOP.replaceAll("\n", "\r\n")}`));
  await submitDialog(page, "Run script");
  await expect(page.getByRole("option", { name: "debtors" })).toBeVisible();
  const { bytes: file } = await downloaded(page, () => button(page, "Export").click());

  const copy = await createDatabase(api);
  await open(page, copy);
  await pick("shop.sqlite", file);
  await expect(page.getByRole("option", { name: "debtors" })).toBeVisible();
  expect((await ok(copy.query("SELECT name FROM debtors"))).rows).toEqual([["=cmd()"]]);
  await pick("shop.sqlite", file);
  await expect(page.getByText("only an empty one takes an import")).toBeVisible();
});

test("a key that only reads sees whole rows, and no way to change them", async ({ page, api }) => {
  const db = await createDatabase(api, SHOP);
  await signIn(page, (await createKey(api, { group: "default", tools: ["db_query"] })).key);
  await open(page, db, "?table=customers&row=[1]");
  await expect(textbox(page, "balance")).toHaveValue("9007199254740993");
  await expect(textbox(page, "balance")).not.toBeEditable();
  await page.keyboard.press("Escape");
  await expect(button(page, /^(New row|Import|Branch actions)$/)).toHaveCount(0);
  await page.getByRole("option", { name: "debtors" }).click();
  await expect(column(page, 1)).toHaveText(["=cmd()"]);
  await button(page, "Open row 1").click();
  await expect(textbox(page, "notes")).toContainText("x".repeat(1000));
});
