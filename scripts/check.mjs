import { install, run } from "./prepare.mjs";
import { filesUnder } from "./project.mjs";

await install();
run("npx biome check --error-on-warnings");
run("node scripts/generate.mjs --check");
run("npx tsc");

const migrations = filesUnder("drizzle").length;
run("npm run migrations");
if (filesUnder("drizzle").length !== migrations) {
  console.error("The schema had changes with no migration. Review and commit the new one.");
  process.exit(1);
}
