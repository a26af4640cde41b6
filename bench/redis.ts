import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { requireProgram } from "@/e2e/support/packages";
import { freePort, startPeer, tempFolder } from "./peer";

export interface Redis {
  host: string;
  port: number;
}

/** A server that syncs each write to disk before it answers, for the rest of the suite. */
export async function startRedis(): Promise<Redis> {
  requireProgram("redis-server");
  const [host, port] = ["127.0.0.1", await freePort()];
  const place = ["--bind", host, "--port", `${port}`, "--dir", tempFolder()];
  const durability = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""];
  await startPeer("redis-server", [...place, ...durability], () =>
    promisify(execFile)("redis-cli", ["-h", host, "-p", `${port}`, "ping"]),
  );
  return { host, port };
}
