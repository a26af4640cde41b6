import type { Route } from "@playwright/test";
import { ok } from "@/e2e/support/client";
import { createPrimitive } from "@/e2e/support/fixtures";
import { button, expect, expectAccessible, row, submitDialog, test, textbox } from "./support";

function refusal(status: number, code: string, message: string) {
  return (route: Route) =>
    route.fulfill({ status, headers: { "retry-after": "1" }, json: { error: { code, message } } });
}

const unavailable = refusal(503, "unavailable", "the database cannot be reached; try again");
const limited = refusal(429, "rate_limited", "this key has too many calls; try again shortly");

const OUTAGES = [
  [unavailable, "The database cannot be reached."],
  [limited, "This key has too many calls."],
  [(route: Route) => route.abort(), "The server did not answer."],
] as const;

for (const [refuse, reason] of OUTAGES) {
  test(`reads wait, keep their rows and recover: ${reason}`, async ({ page, api }) => {
    const store = await createPrimitive(api, "kv");
    await ok(api.put(`${store.path}/keys/before`, { value: 1 }));
    await page.route("**/watch", refuse);
    await page.goto(`/primitives/${store.id}`);
    await expect(row(page, "before")).toBeVisible();

    await page.route("**/v1/**", refuse);
    await button(page, "Refresh").click();
    await expect(page.getByText(`Retrying. ${reason}`)).toBeVisible();
    await expect(row(page, "before")).toBeVisible();
    if (refuse === unavailable) await expectAccessible(page, "waiting");

    await page.unrouteAll();
    await expect(page.getByText("Retrying.")).toBeHidden();
    await ok(api.put(`${store.path}/keys/after`, { value: 2 }));
    await expect(row(page, "after")).toBeVisible();
  });
}

test("a change is sent again after a 429, but never after a 503", async ({ page, api }) => {
  const store = await createPrimitive(api, "kv");
  await page.goto(`/primitives/${store.id}`);
  await button(page, "Snapshot").click();
  await textbox(page, "Label (optional)").fill("kept");
  await page.route("**/snapshots", unavailable, { times: 1 });
  await button(page, "Take snapshot").click();
  await expect(page.getByRole("dialog")).toContainText("The database cannot be reached");
  expect((await ok(api.get(`${store.path}/snapshots`))).data).toEqual([]);

  await page.route("**/snapshots", limited, { times: 1 });
  await submitDialog(page, "Take snapshot");
  expect((await ok(api.get(`${store.path}/snapshots`))).data).toMatchObject([{ name: "kept" }]);
});
