import type { Page } from "@playwright/test";
import { listAll, ok } from "@/e2e/support/client";
import { createKey, createPrimitive, type Primitive } from "@/e2e/support/fixtures";
import { remember } from "@/e2e/support/memory";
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

let store: Primitive;
test.beforeEach(async ({ api }) => {
  store = await createPrimitive(api, "memory");
});

const open = (page: Page, query = "") => page.goto(`/primitives/${store.id}?${query}`);
const rows = (page: Page) => page.getByRole("option");
const details = (page: Page) => page.getByRole("region", { name: "Details" });

const MEMORIES = [
  {
    text: "Ana: Where should we go hiking this summer?",
    thread: "trip",
    occurred_at: "2024-05-02",
  },
  {
    text: "Bo: The Dolomites. I hiked there once, and still think about the huts and the food.",
    thread: "trip",
    tags: ["travel", "plans"],
    metadata: { user: 42 },
    occurred_at: "2024-05-02",
  },
  { text: `${"Minutes of a long meeting. ".repeat(30)}Prices hike <b>10%</b>`, tags: ["work"] },
  { text: "Ana is allergic to peanuts", tags: ["health"], ttl: "7d" },
];

test("a question shows scored matches, highlighted, and can be linked to", async ({
  page,
  api,
}) => {
  await remember(api, store, ...MEMORIES);
  await open(page);
  await expect(rows(page)).toHaveCount(4);
  await expect(rows(page).first()).toContainText("peanuts");
  await page.getByRole("searchbox", { name: "Ask or search" }).fill("Where did Bo hike?");
  await expect(page.getByText("3 matches, by words")).toBeVisible();
  await expect(rows(page).first()).toContainText(/Dolomites.*Score \d+\.\d\d/);
  await expect(rows(page).first().locator("mark")).toHaveText(["Bo", "hiked"]);
  await expect(rows(page).last()).toContainText(/^….*Prices hike <b>10%<\/b>/);

  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/memory=/);
  await page.reload();
  await expect(details(page).locator("mark")).toHaveText(["Bo", "hiked"]);
  await expectAccessible(page, "memory-search");

  await page.getByRole("searchbox", { name: "Ask or search" }).fill('"zebra* OR');
  await button(page, "Clear filters").click();
  await expect(rows(page)).toHaveCount(4);
});

test("filters narrow the list, and what they find can be forgotten", async ({ page, api }) => {
  await remember(api, store, ...MEMORIES);
  await open(page);
  await button(page, "Filter").click();
  await expectAccessible(page, "memory-filter");
  await submitDialog(page, "Apply", { Tags: "plans, travel", Metadata: '{ "user": 42 }' });
  await expect(rows(page)).toHaveText([/Dolomites/]);
  await expectAccessible(page, "memory-filtered");

  await rows(page).click();
  await button(details(page), "trip").click();
  await expect(rows(page)).toHaveText([/this summer/, /Dolomites/]);
  await chooseFromMenu(page, "Actions for these memories", "Forget all that meet the filter");
  await submitDialog(page, "Forget all");
  await expect(page.getByText("No matches")).toBeVisible();
  await button(page, /Remove the filter thread/).click();
  await expect(rows(page)).toHaveText([/peanuts/, /Minutes/]);

  await open(page, "until=1000");
  await expect(page.getByText("No matches")).toBeVisible();
});

test("a memory is added, edited and forgotten", async ({ page, api }) => {
  await open(page);
  await expect(page.getByText("No memories yet")).toBeVisible();
  await expectAccessible(page, "memory-empty");
  await button(page, "New memory").click();
  await textbox(page, "Text").fill("Ana prefers window seats");
  await textbox(page, "Metadata (optional)").fill("[1]");
  await button(page, "Remember").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("must be a JSON object");
  await expectAccessible(page, "memory-new");
  await submitDialog(page, "Remember", {
    "Tags (optional)": "travel, seats",
    "Expires in (optional)": "1h",
    "Metadata (optional)": '{"id": 248480010225057793}',
  });
  await expect(details(page)).toContainText('"id": 248480010225057793');

  await button(page, "Edit").click();
  await submitDialog(page, "Save", {
    Text: "Ana prefers aisle seats",
    "Expires in (optional)": "never",
  });
  await expect(rows(page)).toHaveText([/aisle/]);
  const stored = await api.get(`${store.path}/memories`);
  expect(stored.text).toContain('{"id":248480010225057793}');
  expect(stored.body.data).toMatchObject([{ tags: ["travel", "seats"], expires_at: null }]);

  await button(page, "Forget memory").click();
  await submitDialog(page, "Forget");
  await expect(page.getByText("No memories yet")).toBeVisible();
  await open(page, `memory=${stored.body.data[0].id}`);
  await expect(page.getByText("No such memory")).toBeVisible();
});

test("an edit sends only what changed, and stops at someone else's change", async ({
  page,
  api,
}) => {
  const [{ id }] = await remember(api, store, { text: "one\r\ntwo", tags: ["a,b"] });
  const path = `${store.path}/memories/${id}`;
  await open(page, `memory=${id}`);
  await button(page, "Edit").click();
  await textbox(page, "Thread (optional)").fill("mine");
  await ok(api.patch(path, { metadata: { by: "them" } }));
  await button(page, "Save").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("changed while");
  expect((await ok(api.get(path))).thread).toBeNull();
  await textbox(page, "Text").press("ControlOrMeta+s");
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(await ok(api.get(path))).toMatchObject({
    text: "one\r\ntwo",
    tags: ["a,b"],
    thread: "mine",
    metadata: { by: "them" },
  });
});

test("selected memories are forgotten together", async ({ page, api }) => {
  await remember(api, store, "kept", "second", "third");
  await open(page);
  await page.getByRole("listbox", { name: "Memories" }).focus();
  for (const key of ["Space", "ArrowDown", "Space"]) await page.keyboard.press(key);
  await button(page, "Forget selected").click();
  await expect(page.getByRole("dialog")).toContainText("Forget 2 memories?");
  await expectAccessible(page, "memory-forget");
  await submitDialog(page, "Forget");
  await expect(rows(page)).toHaveText([/kept/]);
  expect(await listAll(api, `${store.path}/memories`)).toHaveLength(1);
});

test("a key that may only recall sees no way to change anything", async ({ page, api }) => {
  const [{ id }] = await remember(api, store, "read me");
  await signIn(page, (await createKey(api, { group: "default", tools: ["memory_recall"] })).key);
  await open(page, `memory=${id}`);
  await expect(details(page)).toContainText("read me");
  await expect(button(page, /^(New memory|Edit|Forget memory)$/)).toHaveCount(0);
});
