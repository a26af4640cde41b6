import { buildServer, install, run } from "./prepare.mjs";

await install();
await buildServer();
run(`npx tsx bench/main.ts ${process.argv.slice(2).join(" ")}`);
