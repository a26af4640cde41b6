// Type declarations for the package's exports, beside their bundles in dist.
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { exportedSources, filesUnder, root } from "./project.mjs";

/**
 * A configuration for tsc, written to a file whose path is returned.
 * @returns {string}
 */
export function declarationsConfig() {
  const file = "dist/tsconfig.json";
  const compilerOptions = {
    noEmit: false,
    incremental: false,
    declaration: true,
    emitDeclarationOnly: true,
    rootDir: "../lib",
    outDir: ".",
  };
  const files = exportedSources().map((source) => `../${source}`);
  writeFileSync(
    join(root, file),
    JSON.stringify({ extends: "../tsconfig.json", compilerOptions, files, include: [] }),
  );
  return file;
}

/**
 * Node's resolution knows no `@/`, and wants whole file names.
 * @returns {void}
 */
export function resolveDeclarationImports() {
  const files = filesUnder("dist").filter((file) => file.endsWith(".d.ts"));
  for (const file of files) {
    const text = readFileSync(join(root, file), "utf8").replace(
      /(?<=from "|import\(")(?:\.\/|@\/lib\/)[\w/-]+(?=")/g,
      (specifier) => {
        const target = specifier.startsWith("@")
          ? specifier.replace("@/lib", "dist")
          : posix.join(dirname(file), specifier);
        const whole = files.includes(`${target}.d.ts`) ? `${target}.js` : `${target}/index.js`;
        return `./${posix.relative(dirname(file), whole)}`;
      },
    );
    writeFileSync(join(root, file), text);
  }
}
