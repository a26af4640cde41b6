import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";

export const root = dirname(import.meta.dirname);

/**
 * Every file at or under a path of the project, sorted, with forward slashes.
 * @param {string} path
 * @returns {string[]}
 */
export function filesUnder(path) {
  const stats = statSync(join(root, path), { throwIfNoEntry: false });
  if (!stats) return [];
  if (!stats.isDirectory()) return [path];
  return readdirSync(join(root, path))
    .sort()
    .flatMap((name) => filesUnder(`${path}/${name}`));
}

/**
 * The source of each of package.json's exports: lib/NAME/index.ts for dist/NAME/index.js.
 * @returns {string[]}
 */
export function exportedSources() {
  const { exports } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  return Object.values(exports)
    .filter((file) => file.startsWith("./dist/"))
    .map((file) => file.replace("./dist/", "lib/").replace(/\.js$/, ".ts"));
}
