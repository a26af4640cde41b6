import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, join } from "node:path";
import { cleanUp, type Figure, type Suite } from "./harness";
import { table } from "./table";

const FOLDER = join(import.meta.dirname, "suites");
const known = readdirSync(FOLDER).map((file) => basename(file, ".ts"));
const asked = process.argv.slice(2);

const unknown = asked.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no suite named "${unknown}". Choose from: ${known.join(", ")}.`);
  process.exit(2);
}

process.once("SIGINT", () => cleanUp().finally(() => process.exit(130)));

const figures: Figure[] = [];
for (const name of asked.length > 0 ? asked : known) {
  console.error(`Running ${name}…`);
  try {
    const suite: Suite = (await import(join(FOLDER, `${name}.ts`))).default;
    figures.push(...(await suite()));
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  } finally {
    await cleanUp();
  }
}

console.log(`\nNode ${process.version}, ${availableParallelism()} ${process.arch} cores\n`);
console.log(table(figures));
