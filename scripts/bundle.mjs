import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { build, context } from "esbuild";
import { exportedSources, filesUnder, root } from "./project.mjs";

/**
 * Supplies `virtual:routes`: every route file under app/v1, by its folder.
 * @type {import("esbuild").Plugin}
 */
const routeFiles = {
  name: "route-files",
  setup(bundler) {
    bundler.onResolve({ filter: /^virtual:routes$/ }, ({ path }) => ({
      path,
      namespace: "routes",
    }));
    bundler.onLoad({ filter: /.*/, namespace: "routes" }, () => {
      const files = filesUnder("app/v1").filter((file) => basename(file) === "route.ts");
      const imports = files.map((file, index) => `import * as route${index} from "./${file}";`);
      const entries = files.map(
        (file, index) => `"${file.slice("app".length, -"/route.ts".length)}": route${index}`,
      );
      return { contents: `${imports.join("\n")}\nexport default {${entries}};`, resolveDir: root };
    });
  },
};

/** @returns {import("esbuild").BuildOptions} */
function options() {
  const workers = filesUnder("lib").filter((file) => file.endsWith(".worker.ts"));
  return {
    absWorkingDir: root,
    entryPoints: [
      { in: "lib/server/main.ts", out: "server" },
      // What the CLI loads with `importServerBundle`.
      { in: "lib/server/recovery.ts", out: "recovery" },
      { in: "lib/server/maintenance.ts", out: "maintenance" },
      ...workers.map((file) => ({ in: file, out: basename(file, ".ts") })),
    ],
    outdir: "dist",
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    target: "node20",
    sourcemap: true,
    plugins: [routeFiles],
  };
}

/** @type {import("esbuild").BuildOptions} */
const SPLIT = {
  absWorkingDir: root,
  bundle: true,
  splitting: true,
  platform: "node",
  format: "esm",
  target: "node20",
};

/**
 * The package's exports. What they share is one chunk, so that each class exists once.
 * @returns {import("esbuild").BuildOptions}
 */
function libraryOptions() {
  return {
    ...SPLIT,
    entryPoints: exportedSources(),
    outbase: "lib",
    outdir: "dist",
    chunkNames: "chunks/[hash]",
    packages: "external",
  };
}

/**
 * With its libraries inside, since finding and reading their files would slow every call.
 * @returns {import("esbuild").BuildOptions}
 */
function cliOptions() {
  const js =
    'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);';
  return { ...SPLIT, entryPoints: ["lib/cli/main.ts"], outdir: "dist/cli", banner: { js } };
}

/**
 * The server, the CLI and the package's exports.
 * @returns {Promise<void>}
 */
export async function bundleServer() {
  // Chunks are named by their content, so old ones would pile up.
  for (const folder of ["dist/cli", "dist/chunks"])
    rmSync(join(root, folder), { recursive: true, force: true });
  await Promise.all([options(), libraryOptions(), cliOptions()].map((each) => build(each)));
}

/**
 * Bundles now, and again whenever a source changes.
 * @returns {Promise<void>}
 */
export async function watchServer() {
  const bundler = await context(options());
  await bundler.rebuild();
  await bundler.watch();
}

/**
 * Loads one of the server's modules, for a script.
 * @param {string} file
 * @returns {Promise<any>}
 */
export async function importBundled(file) {
  const out = `script-${process.pid}`;
  const path = join(root, "dist", `${out}.js`);
  await build({ ...options(), entryPoints: [{ in: file, out }], sourcemap: false });
  return import(pathToFileURL(path).href).finally(() => rmSync(path));
}
