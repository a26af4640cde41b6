import { execFileSync } from "node:child_process";
import { ROOT } from "@/e2e/support/server";
import { report, type Scenario } from "../scenario";

/** The fuzz tests, with ten times their usual cases. */
export const fuzz: Scenario = async ({ random, isShort }) => {
  if (isShort) return report("skipped: `npm test` runs its short form");
  execFileSync("npx", ["vitest", "run", "--project", "api", "e2e/fuzz"], {
    cwd: ROOT,
    stdio: "inherit",
    env: { ...process.env, FUZZ_TIMES: "10", FUZZ_SEED: `${random.between(1, 2 ** 30)}` },
  });
};
