import { execFile, execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { Daemon, freePort } from "./daemon";
import { requireProgram } from "./packages";

const VERSIONS = "/usr/lib/postgresql";
const USER = "primitives";
/** Like most real databases, it does not sort text by its bytes. */
const ENGLISH = ["--locale-provider=icu", "--icu-locale=en-US"];

export interface Postgres {
  /** Of the database `postgres`. */
  url: string;
  /** SIGINT ends it cleanly, and SIGQUIT as a crash does. */
  daemon: Daemon;
  dispose(): Promise<void>;
}

function binFolder(): string | undefined {
  const versions = existsSync(VERSIONS) ? readdirSync(VERSIONS) : [];
  const folders = versions.map((version) => join(VERSIONS, version, "bin"));
  return folders.findLast((folder) => existsSync(join(folder, "initdb")));
}

export function postgresProgram(name: string): string {
  requireProgram("postgres", "postgresql", binFolder() !== undefined);
  return join(binFolder() ?? "", name);
}

/** PostgreSQL refuses to run as root. */
function unprivileged(folder: string): { uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return {};
  const id = (flag: string): number => Number(execFileSync("id", [flag, "nobody"]));
  chownSync(folder, id("-u"), id("-g"));
  return { uid: id("-u"), gid: id("-g") };
}

/** Runs each command in psql, and returns what they print. */
export async function psql(url: string, ...commands: string[]): Promise<string> {
  const args = ["-XAtq", "-vON_ERROR_STOP=1", ...commands.map((sql) => `-c${sql}`), url];
  return (await promisify(execFile)(postgresProgram("psql"), args)).stdout;
}

/** Makes an empty database beside the one at `url`, and returns its URL. */
export async function createDatabase(
  url: string,
  name = `test_${randomBytes(6).toString("hex")}`,
): Promise<string> {
  await psql(url, `CREATE DATABASE ${name}`);
  return new URL(name, url).href;
}

/** A private cluster on loopback. `settings` are as in postgresql.conf. */
export async function startPostgres(
  settings: Record<string, string | number> = {},
  collation: "english" | "bytes" = "english",
): Promise<Postgres> {
  const folder = mkdtempSync(join(tmpdir(), "primitives-postgres-"));
  const options = { cwd: folder, ...unprivileged(folder) };
  const setUp = [`--username=${USER}`, "--auth=trust", "--locale=C", "--encoding=UTF8"];
  if (collation === "english") setUp.push(...ENGLISH);
  await promisify(execFile)(postgresProgram("initdb"), ["-D", folder, "-N", ...setUp], options);

  const port = await freePort();
  const url = `postgresql://${USER}@127.0.0.1:${port}/postgres`;
  const args = ["-D", folder, "-p", `${port}`, "-h", "127.0.0.1", "-k", folder];
  args.push(...Object.entries(settings).map(([name, value]) => `--${name}=${value}`));
  const daemon = new Daemon(postgresProgram("postgres"), args, () => psql(url, "SELECT"), options);
  await daemon.start();
  const dispose = async (): Promise<void> => {
    await daemon.stop("SIGQUIT");
    rmSync(folder, { recursive: true, force: true });
  };
  return { url, daemon, dispose };
}
