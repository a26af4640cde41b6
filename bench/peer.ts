import type { SpawnOptions } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Daemon } from "@/e2e/support/daemon";
import { defer } from "./harness";

export { freePort } from "@/e2e/support/daemon";

/** A folder on the same disk as our server's data, removed when the suite ends. */
export function tempFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "primitives-bench-"));
  defer(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Runs another product's server for the rest of the suite. Resolves once `probe` succeeds. */
export async function startPeer(
  command: string,
  args: string[],
  probe: () => Promise<unknown>,
  options: SpawnOptions = {},
): Promise<void> {
  const daemon = new Daemon(command, args, probe, options);
  defer(() => daemon.stop());
  await daemon.start();
}
