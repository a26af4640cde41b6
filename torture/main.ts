import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import { cleanUp } from "@/bench/harness";
import { Random } from "./random";
import type { Scenario } from "./scenario";
import { floods } from "./scenarios/floods";
import { fullDisk } from "./scenarios/full-disk";
import { fuzz } from "./scenarios/fuzz";
import { kills } from "./scenarios/kills";
import { stalls } from "./scenarios/stalls";

const SCENARIOS: Record<string, Scenario> = { kills, "full-disk": fullDisk, stalls, floods, fuzz };

const { values, positionals } = parseArgs({
  options: { short: { type: "boolean" }, seed: { type: "string" } },
  allowPositionals: true,
});
const { short: isShort = false, seed = String(randomInt(2 ** 32)) } = values;
const known = Object.keys(SCENARIOS);
const unknown = positionals.find((name) => !known.includes(name));
if (unknown) {
  console.error(`There is no scenario named "${unknown}". Choose from: ${known.join(", ")}.`);
  process.exit(2);
}

process.once("SIGINT", () => cleanUp().finally(() => process.exit(130)));

console.log(`Seed ${seed}`);
for (const [name, scenario] of Object.entries(SCENARIOS)) {
  if (positionals.length > 0 && !positionals.includes(name)) continue;
  const start = performance.now();
  console.log(`\n${name}`);
  try {
    await scenario({ random: new Random(`${seed} ${name}`), isShort });
    console.log(`  passed in ${Math.round((performance.now() - start) / 1000)} s`);
  } catch (error) {
    console.error(error);
    const again = `npm run torture -- ${name} --seed ${seed}${isShort ? " --short" : ""}`;
    console.error(`  FAILED. To make the same choices again: ${again}`);
    process.exitCode = 1;
  } finally {
    await cleanUp();
  }
}
process.exit();
