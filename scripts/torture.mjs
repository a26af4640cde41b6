import { buildServer, install, run } from "./prepare.mjs";

await install();
await buildServer();
run(`npx tsx torture/main.ts ${process.argv.slice(2).join(" ")}`);
