import { buildAll, buildServer, install } from "./prepare.mjs";

if (process.argv.includes("--server")) await install().then(buildServer);
else await buildAll();
