import { type SpawnOptions, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { defer } from "./harness";

/** A folder on the same disk as our server's data, removed when the suite ends. */
export function tempFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "primitives-bench-"));
  defer(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export async function freePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}

/** Runs another product's server for the rest of the suite. Resolves once `probe` succeeds. */
export async function startPeer(
  command: string,
  args: string[],
  probe: () => Promise<unknown>,
  options: SpawnOptions = {},
): Promise<void> {
  const child = spawn(command, args, { ...options, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "close");
  let lastOutput = "";
  child.stderr.on("data", (text) => {
    lastOutput = `${lastOutput}${text}`.slice(-2000);
  });
  defer(() => child.kill("SIGINT") && exited);
  for (let attempt = 0; attempt < 600 && child.exitCode === null; attempt++) {
    try {
      await probe();
      return;
    } catch {
      await sleep(100);
    }
  }
  throw new Error(`${command} did not start:\n${lastOutput}`);
}
