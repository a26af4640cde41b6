import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, extname, join, resolve } from "node:path";
import { cleanUp, type Figure, type Suite } from "./harness";
import { table } from "./table";

const FOLDER = join(import.meta.dirname, "suites");
const known = readdirSync(FOLDER).map((file) => basename(file, ".ts"));
const given = process.argv.slice(2);
// npm runs this in the project's folder, and names the caller's in INIT_CWD.
const files = given.filter(extname).map((file) => resolve(process.env.INIT_CWD ?? "", file));
const asked = given.filter((name) => !extname(name));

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
    figures.push(...(await suite(files)));
  } catch (error) {
    console.error(error);
    process.exitCode = 1;
  } finally {
    await cleanUp();
  }
}

console.log(`\nNode ${process.version}, ${availableParallelism()} ${process.arch} cores\n`);
console.log(table(figures));
