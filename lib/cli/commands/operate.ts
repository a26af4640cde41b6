import { createWriteStream, mkdtempSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import { usageError } from "@/lib/cli/failure";
import { openInput } from "@/lib/cli/input";
import { size, time } from "@/lib/cli/output";
import { DATA_OPTION, dataFolder, importServerBundle } from "@/lib/cli/server-bundle";
import { action, type Session } from "@/lib/cli/session";
import { download, removeAtExit, withProgress } from "@/lib/cli/transfer";
import { requireChecksum } from "@/lib/core/backup-checksum";

/** The exports of `lib/server/maintenance.ts`. */
interface Maintenance {
  check(
    dataDir: string,
    isDeep: boolean,
  ): Promise<{ faults: string[]; checked: { primitives: number; blobs: number } }>;
  restore(
    dataDir: string,
    file: string,
    progress: typeof withProgress,
  ): Promise<{
    primitives: number;
    size_bytes: number;
    backed_up_at: number;
    has_master_key: boolean;
  }>;
}

async function backup(
  session: Session,
  file: string,
  { force }: { force?: boolean },
): Promise<void> {
  // It holds all data, so it is as private as the data folder.
  process.umask(0o077);
  const start = (): Promise<Response> => session.client.download("workspace.backup", {});
  await download(session, start, file, force, requireChecksum);
}

/** A restore reads its archive twice, which a pipe does not allow. */
async function asPlainFile(file: string): Promise<string> {
  const stats = file === "-" ? undefined : statSync(file);
  if (stats?.isFile()) return file;
  if (stats?.isDirectory()) throw usageError(`${file} is a directory`);
  const folder = mkdtempSync(join(tmpdir(), "primitives-restore-"));
  removeAtExit(folder);
  const copy = join(folder, "input");
  await pipeline(withProgress(openInput(file)), createWriteStream(copy));
  return copy;
}

async function restore(session: Session, file: string, { data }: { data?: string }): Promise<void> {
  const maintenance = await importServerBundle<Maintenance>("maintenance");
  const folder = dataFolder(data);
  const restored = await maintenance.restore(folder, await asPlainFile(file), withProgress);
  const { backed_up_at, primitives, size_bytes, has_master_key } = restored;
  const keyNote = `A server needs its master key: set PRIMITIVES_MASTER_KEY, or copy master.key into ${folder}.`;
  await session.show(
    restored,
    `Restored the workspace as of ${time(backed_up_at)}. Primitives: ${primitives} (${size(size_bytes)}).`,
    ...(has_master_key ? [] : [keyNote]),
  );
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
    .command("backup <file>")
    .description('save the whole workspace of a running server, or to "-" for standard output')
    .option("--force", "replace the file")
    .action(action(backup));
  program
    .command("restore <file>")
    .description("load a backup into an empty data folder, or into $PRIMITIVES_DATABASE_URL")
    .option(...DATA_OPTION)
    .showHelpAfterError("To go back to a snapshot, use `primitives snapshots restore`.")
    .action(action(restore));
  program
    .command("check")
    .description("verify a store's counts, indexes, pins and blobs; servers may be running")
    .option("--deep", "recount every snapshot and undo point too")
    .option(...DATA_OPTION)
    .action(action(check));
}
