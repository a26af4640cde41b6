// npm's `prepare` step. npm runs it after an install in the checkout, and before it packs the
// folder, for `npm pack` or for an install from a git URL. Only packing needs a build.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { buildPackage, markInstalled } from "./prepare.mjs";
import { root } from "./project.mjs";

const isPacking = Boolean(process.env.npm_package_resolved);
const hasDevDependencies = existsSync(join(root, "node_modules/esbuild"));

if (isPacking) await buildPackage();
else if (hasDevDependencies) await markInstalled();
