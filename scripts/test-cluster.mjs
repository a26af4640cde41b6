import { buildServer, install, run } from "./prepare.mjs";

await install();
await buildServer();
run(`npx vitest run --config vitest.cluster.config.ts ${process.argv.slice(2).join(" ")}`);
