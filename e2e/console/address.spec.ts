import { createDatabase, ENDLESS } from "@/e2e/support/sql";
import { expect, test } from "./support";

test("the address never falls back to an earlier state, however slow the page", async ({
  page,
  api,
}) => {
  const columns = Array.from({ length: 30 }, (_, at) => `i AS c${at}`);
  const db = await createDatabase(
    api,
    `CREATE TABLE t AS ${ENDLESS} SELECT ${columns} FROM n LIMIT 100`,
  );
  await page.goto(`/primitives/${db.primitive.id}?table=t`);
  await expect(page.getByText("100 rows")).toBeVisible();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Emulation.setCPUThrottlingRate", { rate: 3 });
  // Notes the filter that a reload, or the next change, would find after each write.
  await page.evaluate(`window.seen = [];
    navigation.addEventListener("currententrychange", () => queueMicrotask(() =>
      seen.push(new URLSearchParams(location.search).get("value") ?? "")))`);

  // Each second letter comes just after the first has reached the address.
  const typed = "a".repeat(8);
  const filter = page.getByRole("searchbox", { name: "Filter rows" });
  await page.getByLabel("Condition").selectOption("≠");
  await filter.focus();
  await page.evaluate(`navigation.addEventListener("currententrychange", () => setTimeout(() => {
    if (document.activeElement.value.length % 2) document.execCommand("insertText", false, "a");
  }))`);
  for (let length = 2; length <= typed.length; length += 2) {
    await page.keyboard.press("a");
    await expect(page).toHaveURL(new RegExp(`value=a{${length}}`));
    await page.evaluate("new Promise((done) => requestIdleCallback(done))");
  }
  const seen = await page.evaluate<string[]>("seen");
  expect(seen).toContain(typed);
  expect(seen).toEqual(seen.toSorted());
});
