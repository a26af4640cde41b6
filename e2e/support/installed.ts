import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "./server";

const SQLITE = "node_modules/better-sqlite3";
export const ADDON = `${SQLITE}/build/Release/better_sqlite3.node`;

/** Runs a program as from a user's shell, without what `npm test` and the test runner have set. */
export async function runIn(cwd: string, program: string, ...args: string[]): Promise<string> {
  const own = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local)|NODE_ENV)/.test(name),
  );
  const env = Object.fromEntries(own) as NodeJS.ProcessEnv;
  const { stdout } = await promisify(execFile)(program, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout.trim();
}

/** Packs the project and installs the tarball in a new folder. */
export async function installPackage(folder: string): Promise<void> {
  mkdirSync(folder);
  const tarball = await runIn(ROOT, "npm", "pack", "--silent", "--pack-destination", folder);
  // Where no prebuilt SQLite can be downloaded, compiling takes minutes. So the install gets the
  // checkout's version of it, and then the checkout's binary.
  const { version } = JSON.parse(readFileSync(join(ROOT, SQLITE, "package.json"), "utf8"));
  writeFileSync(
    join(folder, "package.json"),
    JSON.stringify({ type: "module", overrides: { "better-sqlite3": version } }),
  );
  await runIn(
    folder,
    "npm",
    "install",
    `./${tarball}`,
    "--ignore-scripts",
    "--prefer-offline",
    "--no-audit",
  );
  cpSync(join(ROOT, ADDON), join(folder, ADDON));
}
