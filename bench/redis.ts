import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { Client, ok } from "@/e2e/support/client";
import { requireProgram } from "@/e2e/support/packages";
import { freePort, startPeer, tempFolder } from "./peer";

export interface Redis {
  host: string;
  port: number;
}

export async function askRedis({ host, port }: Redis, ...command: string[]): Promise<string> {
  return (await promisify(execFile)("redis-cli", ["-h", host, "-p", `${port}`, ...command])).stdout;
}

/** A server that syncs each write to disk before it answers, for the rest of the suite. */
export async function startRedis(): Promise<Redis> {
  requireProgram("redis-server");
  const [host, port] = ["127.0.0.1", await freePort()];
  const place = ["--bind", host, "--port", `${port}`, "--dir", tempFolder()];
  const durability = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""];
  await startPeer("redis-server", [...place, ...durability], () =>
    askRedis({ host, port }, "ping"),
  );
  return { host, port };
}

/** An HTTP gateway to it, with the threads that Debian's configuration gives. */
export async function startWebdis(redis: Redis): Promise<Client> {
  requireProgram("webdis");
  const [folder, port] = [tempFolder(), await freePort()];
  const file = join(folder, "webdis.json");
  const config = {
    redis_host: redis.host,
    redis_port: redis.port,
    http_host: "127.0.0.1",
    http_port: port,
    threads: 2,
    daemonize: false,
    verbosity: 0,
    logfile: join(folder, "webdis.log"),
  };
  writeFileSync(file, JSON.stringify(config));
  const webdis = new Client(`http://127.0.0.1:${port}`);
  await startPeer("webdis", [file], () => ok(webdis.get("/PING")));
  return webdis;
}
