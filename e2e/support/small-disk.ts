import { spawn, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, mkdtempSync, rmdirSync, rmSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { ServerOptions } from "./server";

export const canMount = spawnSync("unshare", ["-rm", "true"]).status === 0;

/** A disk that only the servers started with `options` have mounted. It outlives each of them. */
export interface SmallDisk {
  options: ServerOptions;
  /** The data folder, as this process reaches it. */
  dataDir: string;
  freeBytes(): number;
  /** Takes every free byte, as another program might. */
  fill(): void;
  unfill(): void;
  dispose(): Promise<void>;
}

export async function smallDisk(mebibytes: number): Promise<SmallDisk> {
  const folder = mkdtempSync(join(tmpdir(), "primitives-disk-"));
  // It lasts until its input closes, so never longer than this process.
  const mount = `mount -t tmpfs -o size=${mebibytes}m none "$0"; echo; read -r _`;
  const holder = spawn("unshare", ["-rm", "sh", "-ec", mount, folder]);
  await once(holder.stdout, "data");
  const root = `/proc/${holder.pid}/root${folder}`;
  const enter = ["nsenter", "-t", `${holder.pid}`, "-U", "-m", "--preserve-credentials", "--wd=."];
  return {
    options: { wrapper: enter, env: { PRIMITIVES_DATA_DIR: join(folder, "data") } },
    dataDir: join(root, "data"),
    freeBytes: () => statfsSync(root).bavail * statfsSync(root).bsize,
    fill() {
      try {
        for (;;) appendFileSync(join(root, "ballast"), randomBytes(2 ** 20));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
      }
    },
    unfill: () => rmSync(join(root, "ballast")),
    async dispose() {
      holder.stdin.end();
      await once(holder, "close");
      rmdirSync(folder);
    },
  };
}
