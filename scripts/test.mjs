import { buildAll, run } from "./prepare.mjs";

await buildAll();
run("npx vitest run");
run("npx playwright test");
