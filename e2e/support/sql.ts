import { readdirSync, readFileSync } from "node:fs";
import { type Answer, type Client, ok } from "./client";
import { createPrimitive, type Primitive } from "./fixtures";

export const ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";

/** One branch of a database, as one key sees it. */
export class Sql {
  constructor(
    readonly api: Client,
    readonly primitive: Primitive,
    readonly branch?: string,
  ) {}

  get path(): string {
    return this.primitive.path;
  }

  on(branch: string): Sql {
    return new Sql(this.api, this.primitive, branch);
  }

  through(api: Client): Sql {
    return new Sql(api, this.primitive, this.branch);
  }

  query(sql: string, params?: unknown, fields?: object): Promise<Answer> {
    return this.api.post(`${this.path}/query`, { sql, params, branch: this.branch, ...fields });
  }

  batch(...texts: string[]): Promise<Answer> {
    const statements = texts.map((sql) => ({ sql }));
    return this.api.post(`${this.path}/batch`, { statements, branch: this.branch });
  }

  exec(sql: string, fields?: object): Promise<Answer> {
    return this.api.post(`${this.path}/exec`, { sql, branch: this.branch, ...fields });
  }

  async rows(sql: string, params?: unknown): Promise<any[][]> {
    return (await ok(this.query(sql, params))).rows;
  }

  /** The first column of the first row. */
  async value(sql: string, params?: unknown): Promise<any> {
    return (await this.rows(sql, params))[0]?.[0];
  }

  /** Makes a branch from this one. */
  async branchOff(name: string): Promise<Sql> {
    await ok(this.api.post(`${this.path}/branches`, { name, from: this.branch }), 201);
    return this.on(name);
  }
}

export async function createDatabase(api: Client, script?: string, group?: string): Promise<Sql> {
  const db = new Sql(api, await createPrimitive(api, "db", group));
  if (script) await ok(db.exec(script, { timeout: "5m" }));
  return db;
}

/** The ids of a server's SQL processes. Linux only. */
export function workerPids(serverPid: number): number[] {
  return readdirSync(`/proc/${serverPid}/task`)
    .flatMap((task) => procFile(serverPid, `task/${task}/children`).split(" "))
    .map(Number)
    .filter((pid) => pid > 0 && procFile(pid, "cmdline").includes("sql.worker"));
}

/** Empty once the process has ended. */
export function procFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}
