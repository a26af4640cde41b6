import { defineConfig } from "vitest/config";
import base from "./vitest.config.js";

export default defineConfig({
  ...base,
  test: {
    ...base.test,
    projects: undefined,
    // Each statement is a round trip here.
    testTimeout: 300_000,
    env: { PROPERTY_RUNS: process.env.PROPERTY_RUNS ?? "15" },
    globalSetup: "e2e/support/shared-services.ts",
    include: [
      "e2e/{cluster,api,fuzz,mcp}/**/*.test.ts",
      // The property tests that run on a store.
      "lib/{history,primitives,types/queue}/**/*.test.ts",
    ],
  },
});
