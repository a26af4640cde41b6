import { buildAll } from "./prepare.mjs";

await buildAll();
// In this process, so that signals reach the server directly.
await import(new URL("../dist/server.js", import.meta.url).href);
