import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { ROOT, type TestServer } from "./server";

export const CLI = join(ROOT, "dist/cli/main.js");

export interface CliRun {
  status: number;
  stdout: string;
  bytes: Buffer;
  stderr: string;
}

export interface CliOptions {
  input?: string | Uint8Array;
  env?: Record<string, string>;
}

export function cliEnvironment(server: TestServer): NodeJS.ProcessEnv {
  return { ...process.env, PRIMITIVES_URL: server.url, PRIMITIVES_API_KEY: server.accountKey };
}

/** Runs the built CLI against a server, with its account key, in its scratch folder. */
export async function runCli(
  server: TestServer,
  args: string[],
  { input, env }: CliOptions = {},
): Promise<CliRun> {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd: server.folder,
    env: { ...cliEnvironment(server), ...env },
  });
  child.stdin.on("error", () => {}).end(input);
  const [bytes, stderr, [status]] = await Promise.all([
    buffer(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  return { status, stdout: bytes.toString(), bytes, stderr };
}

/** The output of a run that must succeed, without its last line end. */
export async function cliOutput(...run: Parameters<typeof runCli>): Promise<string> {
  const { status, stdout, stderr } = await runCli(...run);
  if (status !== 0)
    throw new Error(`primitives ${run[1].join(" ")} exited with ${status}: ${stderr}`);
  return stdout.replace(/\n$/, "");
}
