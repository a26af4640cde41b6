import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, onTestFinished } from "vitest";
import { type Client, ok } from "./client";

/** Downloads a primitive's export and opens it, for the rest of the test. */
export async function openExport(api: Client, path: string): Promise<Database.Database> {
  const answer = await api.get(`${path}/export`);
  await ok(answer, 200);
  const folder = mkdtempSync(join(tmpdir(), "primitives-export-"));
  writeFileSync(join(folder, "export.sqlite"), answer.bytes);
  const file = new Database(join(folder, "export.sqlite"));
  onTestFinished(() => {
    file.close();
    rmSync(folder, { recursive: true });
  });
  expect(file.pragma("integrity_check", { simple: true })).toBe("ok");
  return file;
}
