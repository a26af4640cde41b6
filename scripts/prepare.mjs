// Brings a checkout up to date. It runs before anything is installed, so it imports only Node.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { declarationsConfig, resolveDeclarationImports } from "./declarations.mjs";
import { filesUnder, root } from "./project.mjs";

const SERVER_SOURCES = ["app/v1", "lib", "scripts", "package.json", "package-lock.json"];
const CONSOLE_SOURCES = ["app", "components", "lib", "next.config.mjs", "package-lock.json"];

/**
 * Runs a command in the project's folder, and exits with its status if it fails.
 * @param {string} command
 * @param {Record<string, string>} [env]
 * @returns {void}
 */
export function run(command, env = {}) {
  const { status } = spawnSync(command, {
    cwd: root,
    shell: true,
    stdio: "inherit",
    env: { ...process.env, NEXT_TELEMETRY_DISABLED: "1", ...env },
  });
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * Runs `make` unless `output` was last made from sources with the same content.
 * @param {string} output
 * @param {string[]} sources
 * @param {() => void | Promise<void>} make
 * @returns {Promise<void>}
 */
async function makeIfStale(output, sources, make) {
  // Native modules only load in the Node version that they were installed for.
  const hash = createHash("sha1").update(process.versions.modules);
  for (const file of sources.flatMap(filesUnder)) {
    if (!/\.test\.tsx?$/.test(file)) hash.update(file).update(readFileSync(join(root, file)));
  }
  const fingerprint = hash.digest("hex");
  const stamp = join(root, output, ".fingerprint");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === fingerprint) return;
  rmSync(stamp, { force: true });
  await make();
  writeFileSync(stamp, fingerprint);
}

/**
 * @param {() => void} make
 * @returns {Promise<void>}
 */
function installWith(make) {
  return makeIfStale("node_modules", ["package-lock.json"], make);
}

/** @returns {Promise<void>} */
export function install() {
  return installWith(() => {
    console.log("Installing dependencies…");
    // Without the variable, its own `prepare` step does not take itself for a part of packing.
    run("npm ci --include=dev --no-audit --no-fund --no-dry-run", {
      JOBS: "max",
      npm_package_resolved: "",
    });
  });
}

/**
 * After an install that npm made by itself, so that the next command does not make another.
 * @returns {Promise<void>}
 */
export function markInstalled() {
  return installWith(() => {});
}

/** @returns {Promise<void>} */
export function buildServer() {
  return makeIfStale("dist", SERVER_SOURCES, async () => {
    const { bundleServer } = await import("./bundle.mjs");
    await bundleServer();
  });
}

/** @returns {Promise<void>} */
export function buildConsole() {
  return makeIfStale(".next", CONSOLE_SOURCES, () => {
    console.log("Building the console…");
    run("npx next build", { NODE_ENV: "production" });
  });
}

/** @returns {Promise<void>} */
export async function buildAll() {
  await install();
  await buildServer();
  await buildConsole();
}

/** @returns {Promise<void>} */
export async function buildPackage() {
  await buildAll();
  run(`npx tsc -p ${declarationsConfig()}`);
  resolveDeclarationImports();
}
