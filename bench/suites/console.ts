// The console in a real Chromium. Each time runs from a key press or click to the next frame that
// shows its result, by the page's own clock.
import { chromium, type Page } from "@playwright/test";
import {
  benchServer,
  defer,
  type Figure,
  inParallel,
  median,
  percentile,
  progress,
} from "@/bench/harness";
import { filledStore, keyAt, range, valueFor } from "@/bench/kv-data";
import { chromiumOptions } from "@/e2e/support/chromium";
import { type Client, ok } from "@/e2e/support/client";
import { createGroup, createPrimitive } from "@/e2e/support/fixtures";

import { createDatabase, ENDLESS } from "@/e2e/support/sql";

const KEYS = 1_000_000;
const GROUPS = 500;
const PRIMITIVES = 5_000;
const SNAPSHOTS = 10_000;
const ROUNDS = 7;
const KEYSTROKES = 100;

/** An element that matches a selector and contains a text. */
type Sight = [selector: string, text: string];

/** Runs in every page from its start. It is text because tsx adds helpers to functions. */
const WATCHER = `
  let inputAt = 0;
  for (const type of ["pointerdown", "keydown", "input"]) {
    addEventListener(type, (event) => { inputAt ||= event.timeStamp; }, true);
  }
  window.timeUntil = (selector, text) => new Promise((resolve) => {
    inputAt = 0;
    requestAnimationFrame(function look() {
      const isShown = [...document.querySelectorAll(selector)].some((e) => e.textContent.includes(text));
      if (isShown) setTimeout(() => resolve(performance.now() - inputAt));
      else requestAnimationFrame(look);
    });
  });`;

async function timeUntil(page: Page, sight: Sight, act: () => Promise<unknown>): Promise<number> {
  await page.evaluate(`void (window.timing = timeUntil(...${JSON.stringify(sight)}))`);
  await act();
  return page.evaluate("timing");
}

/** From the start of a full page load, with scripts in the browser's cache after the first. */
async function timeLoad(page: Page, path: string, sight: Sight): Promise<number> {
  await page.goto(path, { waitUntil: "commit" });
  return page.evaluate(`timeUntil(...${JSON.stringify(sight)})`);
}

async function timed(
  name: string,
  atMost: number | undefined,
  once: (round: number) => Promise<number>,
): Promise<Figure> {
  progress(name);
  const times: number[] = [];
  for (const round of range(ROUNDS)) times.push(await once(round));
  const target = atMost === undefined ? undefined : { atMost };
  return { name: `Console: ${name}`, unit: "ms", value: median(times), target };
}

async function manyKeys(page: Page, api: Client): Promise<Figure[]> {
  const store = await filledStore(api, KEYS);
  const firstRow: Sight = ["[role=option]", keyAt(0)];
  return [
    await timed("first rows of 1,000,000 keys", 200, async () => {
      // A full load first, so that no answer is left in the console's cache.
      await page.goto("/groups/default");
      const link = page.getByRole("table").getByRole("link", { name: store.name });
      await link.waitFor();
      return timeUntil(page, firstRow, () => link.click());
    }),
    await timed("the same, from a full page load", undefined, () =>
      timeLoad(page, `/primitives/${store.id}`, firstRow),
    ),
    await timed("prefix search in 1,000,000 keys", 200, (round) => {
      const prefix = keyAt((round + 1) * 99_991).slice(0, -1 - (round % 4));
      return timeUntil(page, ["[role=option]", prefix], () =>
        page.getByRole("searchbox").fill(prefix),
      );
    }),
  ];
}

async function largeValue(page: Page, api: Client): Promise<Figure[]> {
  const store = await createPrimitive(api, "kv");
  // Each record is 64 bytes with its comma, so the value is just under 1 MiB.
  const value = range(16_383).map((n) => ({
    id: 100_000 + n,
    tags: [1, 2],
    text: valueFor(n).slice(0, 27),
  }));
  await ok(api.put(`${store.path}/keys/large`, { value }));
  const opening = await timed("open a 1 MiB value", 500, async () => {
    await page.goto(`/primitives/${store.id}`);
    await page.getByRole("option").waitFor();
    return timeUntil(page, [".cm-line", "100000"], () => page.getByRole("option").click());
  });

  await page.locator(".cm-line", { hasText: '"id": 100000' }).click();
  const keystrokes: number[] = [];
  for (const count of range(KEYSTROKES)) {
    const typed: Sight = [".cm-line", `,${" ".repeat(count + 1)}`];
    keystrokes.push(await timeUntil(page, typed, () => page.keyboard.press("Space")));
  }
  await page.getByRole("button", { name: "Discard" }).click();
  const name = "Console: keystroke in a 1 MiB value, p95";
  return [
    opening,
    { name, unit: "ms", value: percentile(keystrokes, 0.95), target: { atMost: 50 } },
  ];
}

async function manyPrimitives(page: Page, api: Client): Promise<Figure[]> {
  progress("Creating 5,000 primitives in 500 groups");
  await inParallel(GROUPS, 16, (n) => createGroup(api, { name: `agent-${n}` }));
  await inParallel(PRIMITIVES, 16, (n) =>
    createPrimitive(api, "kv", `agent-${n % GROUPS}`, `store-${n}`),
  );
  const nameAt = (round: number): string => `store-${PRIMITIVES - 1 - round * 311}`;
  async function openList(name: string, sight: Sight): Promise<number> {
    await page.goto("/api-keys");
    const link = page.getByRole("navigation", { name: "Main" }).getByRole("link", { name });
    await link.waitFor();
    return timeUntil(page, sight, () => link.click());
  }
  return [
    await timed("list 500 groups", 200, () => openList("Groups", ["td", "agent-0"])),
    await timed("list 5,000 primitives", 200, () => openList("Primitives", ["td", "store-"])),
    await timed("search 5,000 primitives", 200, (round) =>
      timeUntil(page, ["td", nameAt(round)], () => page.getByRole("searchbox").fill(nameAt(round))),
    ),
    await timed("palette search in 5,000 primitives", 200, async (round) => {
      if (round === 0) await page.keyboard.press("ControlOrMeta+k");
      const input = page.getByRole("dialog").getByRole("combobox");
      return timeUntil(page, ["[role=option]", nameAt(round)], () => input.fill(nameAt(round)));
    }),
  ];
}

async function unusualShapes(page: Page, api: Client): Promise<Figure[]> {
  progress("Creating 10,000 snapshots, a wide table and a deep tree");
  const store = await createPrimitive(api, "kv");
  await inParallel(SNAPSHOTS, 16, () => ok(api.post(`${store.path}/snapshots`)));

  const columns = range(1500).map((n) => `'row ' || i AS c${n}`);
  const db = await createDatabase(
    api,
    `CREATE TABLE t AS ${ENDLESS} SELECT ${columns} FROM n LIMIT 1000`,
  );
  const fs = await createPrimitive(api, "fs");
  const path = `${range(60).join("/")}/leaf.txt`;
  await ok(api.put(`${fs.path}/files/${path}`, "deep"));
  const load = (name: string, address: string, sight: Sight): Promise<Figure> =>
    timed(`page load of ${name}`, undefined, () => timeLoad(page, `/primitives/${address}`, sight));
  return [
    await load("a history of 10,000 snapshots", `${store.id}/history`, ["li", "older"]),
    await load("a table of 1,500 columns", `${db.primitive.id}?table=t`, ["td", "row 1"]),
    await load("a file 60 folders down", `${fs.id}?path=${path}`, ["[role=option]", "leaf.txt"]),
  ];
}

export default async function consoleTimings(): Promise<Figure[]> {
  const { api, url, accountKey } = await benchServer();
  const browser = await chromium.launch(chromiumOptions());
  defer(() => browser.close());
  const page = await browser.newPage({ baseURL: url, viewport: { width: 1280, height: 800 } });
  await page.addInitScript(WATCHER);
  await page.request.post("/v1/session", { data: { key: accountKey } });
  return [
    ...(await manyKeys(page, api)),
    ...(await largeValue(page, api)),
    ...(await manyPrimitives(page, api)),
    ...(await unusualShapes(page, api)),
  ];
}
