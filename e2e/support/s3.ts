import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Daemon, freePort } from "./daemon";
import { condaProgram } from "./packages";

export const BUCKET = "primitives";
/** The only key id and secret that s3rver knows. */
export const S3_KEY = "S3RVER";

export interface S3 {
  endpoint: string;
  /** s3rver takes any secret. */
  checksSignatures: boolean;
  daemon: Daemon;
  dispose(): Promise<void>;
}

/** A value for PRIMITIVES_BLOB_URL, with a prefix of its own. */
export function newBlobUrl(endpoint: string): string {
  return `s3://${S3_KEY}:${S3_KEY}@${BUCKET}/${randomBytes(6).toString("hex")}?endpoint=${endpoint}`;
}

function rcloneArgs(folder: string, port: number): string[] {
  mkdirSync(join(folder, BUCKET));
  return [
    ...["serve", "s3", folder, "--addr", `127.0.0.1:${port}`, "--config", ""],
    // Removing an empty folder would race with uploads into it.
    ...["--auth-key", `${S3_KEY},${S3_KEY}`, "--no-cleanup"],
  ];
}

function s3rverArgs(folder: string, port: number): string[] {
  return [
    createRequire(import.meta.url).resolve("s3rver/bin/s3rver.js"),
    ...["--directory", folder, "--address", "127.0.0.1", "--port", `${port}`, "--silent"],
    ...["--no-vhost-buckets", "--configure-bucket", BUCKET],
  ];
}

/** An S3-compatible server on loopback, with one bucket: rclone where it is to be had, else s3rver. */
export async function startS3(): Promise<S3> {
  const folder = mkdtempSync(join(tmpdir(), "primitives-s3-"));
  const port = await freePort();
  const endpoint = `http://127.0.0.1:${port}`;
  const rclone = condaProgram("rclone", "=1.73");
  const args = (rclone ? rcloneArgs : s3rverArgs)(folder, port);
  const probe = (): Promise<unknown> => fetch(endpoint, { method: "HEAD" });
  const daemon = new Daemon(rclone ?? process.execPath, args, probe);
  await daemon.start();
  const dispose = async (): Promise<void> => {
    await daemon.stop("SIGKILL");
    rmSync(folder, { recursive: true, force: true });
  };
  return { endpoint, checksSignatures: rclone !== undefined, daemon, dispose };
}
