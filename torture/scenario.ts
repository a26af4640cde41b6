// What the scenarios have in common.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import Database from "better-sqlite3";
import { CLI } from "@/e2e/support/cli";
import type { ServerOptions, TestServer } from "@/e2e/support/server";
import type { Random } from "./random";

/** It prints what it saw, and throws if a promise of the product was broken. */
export type Scenario = (run: { random: Random; isShort: boolean }) => Promise<void>;

export function report(line: string): void {
  console.log(`  ${line}`);
}

/** Tries until `attempt` stops throwing. The limit is only there to end a hang. */
export async function eventually<T>(attempt: () => T | Promise<T>, limitMs = 90_000): Promise<T> {
  for (const end = Date.now() + limitMs; ; await setTimeout(200)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

/** `options` are those that the server was started with. */
export async function requireCleanCheck(
  { dataDir }: TestServer,
  options: ServerOptions = {},
): Promise<void> {
  const folder = options.env?.PRIMITIVES_DATA_DIR ?? dataDir;
  const check = [process.execPath, CLI, "check", "--deep", "--data", folder];
  const [command = "", ...args] = [...(options.wrapper ?? []), ...check];
  await promisify(execFile)(command, args).catch(({ stdout, stderr }) =>
    assert.fail(`primitives check found faults:\n${stdout}${stderr}`),
  );
}

/** Errors are level 50. One that matches `expected` is let through. */
export function requireCleanLog({ stderr }: TestServer, expected?: RegExp): void {
  const errors = stderr.split("\n").filter((line) => /"level":[56]0/.test(line));
  assert.deepEqual(
    errors.filter((line) => !expected?.test(line)),
    [],
  );
}

/** One row, straight from the server's database. */
export function inspect({ dataDir }: TestServer, sql: string): Record<string, number> {
  const database = new Database(`${dataDir}/primitives.db`, { readonly: true });
  try {
    return database.prepare(sql).get() as Record<string, number>;
  } finally {
    database.close();
  }
}

export function peakMebibytes({ pid }: TestServer): number {
  const kibibytes = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  return Math.round(Number(kibibytes) / 1024);
}
