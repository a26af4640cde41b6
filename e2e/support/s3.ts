import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Daemon, freePort } from "./daemon";

export const BUCKET = "primitives";
/** The only key id and secret that s3rver knows. */
export const S3_KEY = "S3RVER";

export interface S3 {
  endpoint: string;
  daemon: Daemon;
  dispose(): Promise<void>;
}

/** A value for PRIMITIVES_BLOB_URL, with a prefix of its own. */
export function newBlobUrl(endpoint: string): string {
  return `s3://${S3_KEY}:${S3_KEY}@${BUCKET}/${randomBytes(6).toString("hex")}?endpoint=${endpoint}`;
}

/** An S3-compatible server on loopback, with one bucket. */
export async function startS3(): Promise<S3> {
  const folder = mkdtempSync(join(tmpdir(), "primitives-s3-"));
  const port = await freePort();
  const endpoint = `http://127.0.0.1:${port}`;
  const args = [
    createRequire(import.meta.url).resolve("s3rver/bin/s3rver.js"),
    ...["--directory", folder, "--address", "127.0.0.1", "--port", `${port}`, "--silent"],
    ...["--no-vhost-buckets", "--configure-bucket", BUCKET],
  ];
  const daemon = new Daemon(process.execPath, args, () => fetch(endpoint, { method: "HEAD" }));
  await daemon.start();
  const dispose = async (): Promise<void> => {
    await daemon.stop("SIGKILL");
    rmSync(folder, { recursive: true, force: true });
  };
  return { endpoint, daemon, dispose };
}
