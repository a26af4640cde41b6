import type { Command } from "commander";
import { DATA_OPTION, dataFolder, importServerBundle } from "@/lib/cli/server-bundle";
import { action, type Session } from "@/lib/cli/session";

/** The exports of `lib/server/maintenance.ts`. */
interface Maintenance {
  check(
    dataDir: string,
    isDeep: boolean,
  ): Promise<{ faults: string[]; checked: { primitives: number; blobs: number } }>;
}

async function check(
  session: Session,
  { data, deep = false }: { data?: string; deep?: boolean },
): Promise<void> {
  const maintenance = await importServerBundle<Maintenance>("maintenance");
  const findings = await maintenance.check(dataFolder(data), deep);
  const { faults, checked } = findings;
  const verdict = faults.length === 0 ? "No faults" : `Faults: ${faults.length}`;
  const scope = `Primitives checked: ${checked.primitives}. Blobs checked: ${checked.blobs}.`;
  await session.show(findings, ...faults, `${verdict}. ${scope}`);
  if (faults.length > 0) process.exitCode = 1;
}

export function operatingCommands(program: Command): void {
  program
    .command("check")
    .description("verify a store's counts, indexes, pins and blobs; servers may be running")
    .option("--deep", "recount every snapshot and undo point too")
    .option(...DATA_OPTION)
    .action(action(check));
}
