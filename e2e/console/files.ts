// For the tests of the fs and storage panes.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { button, test } from "./support";

/** Writes files in the test's own folder, and answers with that folder. */
export function localFiles(files: Record<string, string | Buffer>): string {
  const root = test.info().outputPath("local");
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

export async function pick(page: Page, name: string, paths: string | string[]): Promise<void> {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    button(page, name).click(),
  ]);
  await chooser.setFiles(paths);
}

/** Drags real files and folders, as the desktop does. */
async function sendDrag(
  target: Locator,
  files: string[],
  steps: ("dragEnter" | "dragOver" | "drop")[],
): Promise<void> {
  await target.waitFor();
  const { x, y, width, height } = (await target.boundingBox())!;
  const browser = await target.page().context().newCDPSession(target.page());
  const drag = {
    x: x + width / 2,
    y: y + height / 2,
    data: { items: [], files, dragOperationsMask: 1 },
  };
  for (const type of steps) await browser.send("Input.dispatchDragEvent", { ...drag, type });
}

export function dragOver(target: Locator, files: string[]): Promise<void> {
  return sendDrag(target, files, ["dragEnter", "dragOver"]);
}

export function dropOn(target: Locator, files: string[]): Promise<void> {
  return sendDrag(target, files, ["dragEnter", "dragOver", "drop"]);
}

/** A PNG of this width. */
export async function picture(page: Page, width: number): Promise<Buffer> {
  const url = await page.evaluate((width) => {
    const canvas = Object.assign(document.createElement("canvas"), { width, height: 160 });
    Object.assign(canvas.getContext("2d")!, { fillStyle: "teal" }).fillRect(0, 0, width, 160);
    return canvas.toDataURL();
  }, width);
  return Buffer.from(url.split(",")[1]!, "base64");
}
