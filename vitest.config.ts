import { defineConfig } from "vitest/config";

const API_TESTS = ["e2e/api/**/*.test.ts"];

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      { extends: true, test: { name: "unit", include: ["{lib,components}/**/*.test.ts"] } },
      {
        extends: true,
        test: {
          name: "api",
          include: [
            ...API_TESTS,
            "e2e/{mcp,server,client,cli,langgraph,docs,package,fuzz}/**/*.test.ts",
          ],
        },
      },
      { extends: true, test: { name: "api-next", include: API_TESTS, env: { ROUTER: "next" } } },
    ],
  },
});
