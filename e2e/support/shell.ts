import { execFile } from "node:child_process";
import { promisify } from "node:util";
import type { Client } from "./client";
import { requireProgram } from "./packages";

/** The lines that a bash script prints. It fails if any of its commands does. */
export async function shellLines(script: string, cwd?: string): Promise<string[]> {
  const options = { cwd, env: { ...process.env, LC_ALL: "C" }, maxBuffer: 2 ** 28 };
  const { stdout } = await promisify(execFile)("bash", ["-eo", "pipefail", "-c", script], options);
  return stdout === "" ? [] : stdout.replace(/\r?\n$/, "").split(/\r?\n/);
}

/** The curl command for a call, which fails on an error status. Options may follow it. */
export function curl({ url, key }: Client, path: string): string {
  requireProgram("curl");
  const authorization = key ? `-H 'Authorization: Bearer ${key}'` : "";
  return `curl -sSf --noproxy '*' ${authorization} '${url}${path}'`;
}
