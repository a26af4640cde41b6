import { once, setMaxListeners } from "node:events";
import { dirname } from "node:path";
import { shareWithNext } from "@/lib/api/next-adapter";
import { StartupError } from "@/lib/core/errors";
import { closeServices } from "@/lib/workspace/app";
import { ensureAccountKey } from "@/lib/workspace/first-start";
import { createSignInToken } from "@/lib/workspace/sessions";
import { banner } from "./banner";
import { readConfig } from "./config";
import { runJobs } from "./jobs";
import { Listener } from "./listener";
import { openApp } from "./open-app";

async function main(): Promise<void> {
  const config = readConfig(dirname(import.meta.dirname), process.env, process.argv);
  const shutdown = new AbortController();
  setMaxListeners(0, shutdown.signal);
  const stopRequested = once(shutdown.signal, "abort");
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => shutdown.abort());

  const app = await openApp(config, shutdown.signal);
  shareWithNext(app);
  const listener = new Listener(app, config);
  const url = await listener.listen();
  // After listening: a key made by a start that then failed would never have been shown.
  const account = await ensureAccountKey(app);
  // A full disk must not keep the server from starting.
  const signInToken = await createSignInToken(app, account.id).catch(() => undefined);
  const jobs = runJobs(app);
  app.log.info({ url }, "started");
  process.stdout.write(
    banner({
      url,
      dataDir: config.dataDir,
      signInToken,
      newKey: account.key,
      hasEnvironmentKey: config.accountKey !== undefined,
    }),
  );

  await stopRequested;
  app.log.info("stopping");
  await Promise.all([listener.close(), jobs]);
  await closeServices(app);
  await app.store.close();
  app.log.info("stopped");
}

function fail(error: unknown): never {
  console.error(error instanceof StartupError ? error.message : error);
  process.exit(1);
}

// Next.js, once loaded, would log these and carry on. A failed sync must end the process.
process.on("uncaughtException", fail);
await main().catch(fail);
process.exit(0);
