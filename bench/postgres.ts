import { execFile, execFileSync } from "node:child_process";
import { chownSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { requireProgram } from "@/e2e/support/packages";
import { freePort, startPeer, tempFolder } from "./peer";

const VERSIONS = "/usr/lib/postgresql";

export interface Postgres {
  port: number;
  /** Runs each command in psql as the user `bench`, and returns what they print. */
  psql(database: string, ...commands: string[]): Promise<string>;
}

function binFolder(): string | undefined {
  const versions = existsSync(VERSIONS) ? readdirSync(VERSIONS) : [];
  const folders = versions.map((version) => join(VERSIONS, version, "bin"));
  return folders.findLast((folder) => existsSync(join(folder, "initdb")));
}

/** PostgreSQL refuses to run as root. */
function unprivileged(folder: string): { uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return {};
  const id = (flag: string): number => Number(execFileSync("id", [flag, "nobody"]));
  chownSync(folder, id("-u"), id("-g"));
  return { uid: id("-u"), gid: id("-g") };
}

/** A new cluster with default settings, for the rest of the suite. */
export async function startPostgres(): Promise<Postgres> {
  requireProgram("postgres", "postgresql", binFolder() !== undefined);
  const program = (name: string): string => join(binFolder() ?? "", name);
  const folder = tempFolder();
  const port = await freePort();
  const options = { cwd: folder, ...unprivileged(folder) };
  const psql: Postgres["psql"] = async (database, ...commands) => {
    const url = `postgresql://bench@127.0.0.1:${port}/${database}`;
    const args = ["-XAtq", "-vON_ERROR_STOP=1", ...commands.map((sql) => `-c${sql}`), url];
    return (await promisify(execFile)(program("psql"), args)).stdout;
  };
  const setUp = ["-D", folder, "--username=bench", "--auth=trust", "--locale=C", "--encoding=UTF8"];
  execFileSync(program("initdb"), setUp, options);
  const args = ["-D", folder, "-p", `${port}`, "-h", "127.0.0.1", "-k", folder];
  await startPeer(program("postgres"), args, () => psql("postgres", "SELECT 1"), options);
  return { port, psql };
}
