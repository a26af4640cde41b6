import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { Database } from "better-sqlite3";
import type { Answer, Client } from "./client";
import { ROOT } from "./server";

/**
 * How the lifecycle suite reaches one type's data. Each file in e2e/api/types default-exports one.
 * An item is whatever the type's stats count. Names are lowercase letters, and `path` is
 * `/v1/primitives/{id}`.
 */
export interface Driver {
  type: string;
  /** The tool that stats and export need. */
  readTool: string;
  /** Adds one item under a name that is not in use. */
  write(api: Client, path: string, name: string, text: string): Promise<Answer>;
  /** Every item's text by its name, changing nothing. Throws if the server refuses. */
  read(api: Client, path: string): Promise<Record<string, string>>;
  remove(api: Client, path: string, name: string): Promise<Answer>;
  /** What `read` gives, from an export. Absent if the type has no export. */
  readExport?(file: Database): Record<string, string>;
}

const FOLDER = join(ROOT, "e2e/api/types");

export const drivers: Driver[] = await Promise.all(
  readdirSync(FOLDER).map(async (file) => (await import(join(FOLDER, file))).default),
);
