import { readFile } from "node:fs/promises";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import type { Client } from "@/e2e/support/client";
import { startServer, type TestServer } from "@/e2e/support/server";

export { expect };

interface Fixtures {
  /** For tests that change or count the whole workspace: `test.use({ ownServer: true })`. */
  ownServer: boolean;
  server: TestServer;
  /** Holds the account key, as does the page's session. */
  api: Client;
}

export const test = base.extend<Fixtures, { sharedServer: TestServer }>({
  sharedServer: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern for dependencies
    async ({}, use) => {
      const server = await startServer();
      await use(server);
      await server.dispose();
    },
    { scope: "worker" },
  ],
  ownServer: [false, { option: true }],
  server: async ({ ownServer, sharedServer }, use) => {
    const server = ownServer ? await startServer() : sharedServer;
    await use(server);
    if (ownServer) await server.dispose();
  },
  api: ({ server }, use) => use(server.api),
  baseURL: ({ server }, use) => use(server.url),
  page: async ({ page, server }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(`Uncaught: ${error.stack}`));
    page.on("console", (message) => {
      if (/Content.Security.Policy/i.test(message.text())) faults.push(message.text());
    });
    page.on("request", (request) => {
      const { origin, protocol } = new URL(request.url());
      if (protocol !== "data:" && origin !== server.url) faults.push(`Requested ${request.url()}`);
    });
    await signIn(page, server.accountKey);
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** Replaces the page's session, without going through the form. */
export async function signIn(page: Page, key: string): Promise<void> {
  await page.context().clearCookies();
  await expect(await page.request.post("/v1/session", { data: { key } })).toBeOK();
}

export function button(scope: Page | Locator, name: string | RegExp): Locator {
  return scope.getByRole("button", { name, exact: true });
}

export function textbox(scope: Page | Locator, name: string): Locator {
  return scope.getByRole("textbox", { name, exact: true });
}

export async function chooseFromMenu(
  page: Page,
  menu: string | RegExp,
  item: string,
): Promise<void> {
  await button(page, menu).click();
  await page.getByRole("menuitem", { name: item, exact: true }).click();
}

/** Fills the open dialog's text fields by name, presses a button, and waits for it to close. */
export async function submitDialog(
  page: Page,
  submit: string,
  fields: Record<string, string> = {},
): Promise<void> {
  const dialog = page.getByRole("dialog");
  for (const [name, value] of Object.entries(fields)) await textbox(dialog, name).fill(value);
  await button(dialog, submit).click();
  await expect(button(dialog, submit)).toBeHidden();
}

/** Runs axe in both themes. With SCREENSHOTS set to a folder, also saves pictures under `name`. */
export async function expectAccessible(page: Page, name: string): Promise<void> {
  const folder = process.env.SCREENSHOTS;
  async function photograph(variant: string): Promise<void> {
    if (folder) await page.screenshot({ path: join(folder, `${name}-${variant}.png`) });
  }
  await expect(page.getByText("Loading…")).toHaveCount(0);
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await photograph(colorScheme);
    // The theme changes only colours, so one of the two runs need check nothing else.
    const axe = new AxeBuilder({ page }).setLegacyMode();
    const { violations } = await (colorScheme === "dark"
      ? axe.withRules(["color-contrast", "link-in-text-block"])
      : axe
    ).analyze();
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
      );
    expect.soft(serious, `${name}, ${colorScheme}`).toEqual([]);
  }
  const size = page.viewportSize();
  if (!folder || !size) return;
  await page.setViewportSize({ width: 390, height: 800 });
  await photograph("phone");
  await page.setViewportSize(size);
}

/** Presses "Copy <label>", and answers with the clipboard's text. */
export async function copied(page: Page, label: string): Promise<string> {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await button(page, `Copy ${label}`).click();
  const read = (): Promise<string> => page.evaluate(() => navigator.clipboard.readText());
  await expect.poll(read).not.toBe("");
  return read();
}

/** The value beside a label, among a page's figures or an item's facts. */
export function figure(page: Page, label: string): Locator {
  return page.getByRole("term").filter({ hasText: label }).locator("+ dd");
}

/** Runs `start`, and answers with the file that it downloads. */
export async function downloaded(
  page: Page,
  start: () => Promise<void>,
): Promise<{ name: string; bytes: Buffer }> {
  const [download] = await Promise.all([page.waitForEvent("download"), start()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

/** A list's row, by the name that it shows. */
export function row(page: Page, name: string): Locator {
  return page.getByRole("option").filter({ has: page.getByText(name, { exact: true }) });
}
