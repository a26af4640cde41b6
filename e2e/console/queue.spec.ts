import type { Page } from "@playwright/test";
import { createKey, createPrimitive, type Primitive } from "@/e2e/support/fixtures";
import { QueueClient } from "@/e2e/support/queue";
import {
  button,
  chooseFromMenu,
  expect,
  expectAccessible,
  figure,
  signIn,
  submitDialog,
  test,
  textbox,
} from "./support";

let primitive: Primitive;
let queue: QueueClient;
test.beforeEach(async ({ api }) => {
  primitive = await createPrimitive(api, "queue");
  queue = new QueueClient(api, primitive, "emails");
});

const open = (page: Page, query = "") => page.goto(`/primitives/${primitive.id}?${query}`);
const cells = (page: Page) => page.getByRole("row", { name: /emails/ }).getByRole("cell");
const MENU = "Actions for the queue emails";

async function sendDead(count: number, error = "failed") {
  const jobs = Array.from({ length: count }, (_, n) => ({ body: { to: `user-${n}@example.com` } }));
  const sent = await queue.send(...jobs.map((job) => ({ ...job, max_attempts: 1 })));
  await queue.report("nack", await queue.receive({ max: count }), { error });
  return sent;
}

test("the first job makes a queue, whose counts follow the workers", async ({ page }) => {
  await open(page);
  await expect(page.getByText("No queues yet")).toBeVisible();
  await expectAccessible(page, "queue-empty");
  await button(page, "Send a job").click();
  await textbox(page, "Queue").fill("emails");
  await textbox(page, "Body").fill("{oops");
  await button(page, "Send").click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("not valid JSON");
  await page.getByLabel("Priority").fill("3");
  await expectAccessible(page, "queue-send");
  await submitDialog(page, "Send", { Body: '{"id": 248480010225057793, "2": 1.10}' });
  await expect(cells(page)).toHaveText(["emails", "0", "1", "0", "0", ""]);

  const { text } = await queue.post("receive", { lease: "1h" });
  expect(text).toContain('"body":{"id":248480010225057793,"2":1.10},"state":"leased","priority":3');
  await sendDead(2);
  await queue.send({ body: 1, delay: "1h" });
  await expect(cells(page)).toHaveText(["emails", "1", "0", "1", "2", ""]);
  await expectAccessible(page, "queue-table");

  await page.getByRole("link", { name: "emails" }).click();
  await expect(page.getByRole("option")).toHaveCount(4);
  await expectAccessible(page, "queue-jobs");
  await page.getByRole("radio", { name: "Leased 1" }).click();
  await expect(page.getByRole("option")).toHaveCount(1);
  await page.getByRole("option").click();
  await expect(page).toHaveURL(/job=/);
  await page.reload();
  await expect(textbox(page, "Body")).toContainText('"id": 248480010225057793,');
  await expect(figure(page, "Lease ends in")).toContainText("59m");

  await queue.report("ack", JSON.parse(text).data);
  await expect(page.getByText("No such job")).toBeVisible();
  await expect(page.getByText("No leased jobs")).toBeVisible();
});

test("a dead job shows its error, and is redriven alone or with the rest", async ({ page }) => {
  const error = "Error: <b>mailbox</b> is full\n    at deliver (mail.js:12)";
  const [{ id }] = await sendDead(3, error);
  await open(page, `queue=emails&state=dead&job=${id}`);
  await expect(page.getByRole("region", { name: "Last error" })).toContainText(error);
  await expect(figure(page, "Attempts")).toHaveText("1 of 1");
  await expectAccessible(page, "queue-dead-job");
  await button(page, "Redrive").click();
  await expect(figure(page, "State")).toHaveText("Ready");
  await expect(page.getByRole("radio", { name: "Dead 2" })).toBeChecked();

  await chooseFromMenu(page, MENU, "Redrive dead jobs");
  await submitDialog(page, "Redrive");
  await expect(page.getByText("No dead jobs")).toBeVisible();
  expect(await queue.counts()).toMatchObject({ ready: 3, dead: 0 });
});

test("a large body loads whole, a job is deleted, and a queue is purged", async ({ page }) => {
  const body = `${"x".repeat(3000)} the end`;
  await queue.send({ body, dedup_key: "once" }, { body: 2 }, { body: 3 });
  await open(page, "queue=emails");
  await expect(page.getByRole("option").first()).toContainText("A large body");
  await button(page, "Send a job").click();
  await submitDialog(page, "Send", { Body: "1", "Deduplication key": "once" });
  await expect(page.getByText("Not sent")).toBeVisible();
  await expect(textbox(page, "Body")).toContainText("the end");
  await button(page, "Delete job").click();
  await submitDialog(page, "Delete");
  await expect(page.getByRole("option")).toHaveCount(2);

  await page.getByRole("link", { name: "Queues" }).click();
  await expect(cells(page)).toHaveText(["emails", "0", "2", "0", "0", ""]);
  await chooseFromMenu(page, MENU, "Purge");
  await expect(button(page, "Purge")).toBeDisabled();
  await submitDialog(page, "Purge", { "Type emails to confirm": "emails" });
  await expect(page.getByText("No queues yet")).toBeVisible();
  expect(await queue.jobs()).toEqual([]);
});

test("a scoped key sees only the controls that its tools allow", async ({ page, api }) => {
  const [{ id }] = await sendDead(1);
  async function openWith(tool: string) {
    await signIn(page, (await createKey(api, { group: "default", tools: [tool] })).key);
    await open(page, `queue=emails&job=${id}`);
  }
  await openWith("queue_receive");
  await expect(figure(page, "State")).toHaveText("Dead");
  for (const name of ["Send a job", "Redrive", "Delete job", MENU]) {
    await expect(button(page, name)).toBeHidden();
  }

  await openWith("queue_send");
  await expect(page.getByText("This view needs queue_receive")).toBeVisible();
  await button(page, "Send a job").click();
  await submitDialog(page, "Send", { Queue: "emails", Body: "1" });
  expect(await queue.counts()).toMatchObject({ ready: 1 });
});
