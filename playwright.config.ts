import { defineConfig } from "@playwright/test";
import { chromiumOptions } from "./e2e/support/chromium";

export default defineConfig({
  testDir: "e2e/console",
  testMatch: "*.spec.ts",
  // Generous, so that a loaded machine fails nothing. Speed is measured in bench/.
  timeout: 120_000,
  expect: { timeout: 20_000 },
  workers: 2,

  reporter: "list",
  use: {
    launchOptions: chromiumOptions(),
    viewport: { width: 1280, height: 800 },
    actionTimeout: 20_000,
    permissions: ["clipboard-read", "clipboard-write"],
    screenshot: "only-on-failure",
  },
});
