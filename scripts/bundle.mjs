import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { build, context } from "esbuild";
import { filesUnder, root } from "./project.mjs";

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

/** @returns {Promise<void>} */
export async function bundleServer() {
  await build(options());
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
