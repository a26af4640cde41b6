import { spawn } from "node:child_process";
import { install } from "./prepare.mjs";
import { root } from "./project.mjs";

await install();
const { watchServer } = await import("./bundle.mjs");
await watchServer();
spawn(process.execPath, ["--enable-source-maps", "--watch-path=dist", "dist/server.js", "--dev"], {
  cwd: root,
  stdio: "inherit",
}).on("exit", (status) => process.exit(status ?? 1));
