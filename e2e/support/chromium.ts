import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { chromium, type LaunchOptions } from "@playwright/test";
import { requireProgram } from "./packages";

function onPath(): string | undefined {
  return ["chromium", "chromium-browser", "google-chrome"]
    .map((name) => spawnSync("which", [name], { encoding: "utf8" }).stdout?.trim())
    .find(Boolean);
}

/** The Chromium on PATH, else Playwright's own download, else Debian's package. */
function findChromium(): string | undefined {
  const found = onPath();
  if (found) return found;
  const own = chromium.executablePath();
  if (!existsSync(own))
    spawnSync("npx", ["playwright", "install", "chromium"], { timeout: 180_000 });
  if (existsSync(own)) return own;
  requireProgram("chromium");
  return onPath();
}

export function chromiumOptions(): LaunchOptions {
  return { executablePath: findChromium() };
}
