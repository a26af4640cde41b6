import { ok } from "@/e2e/support/client";
import type { Driver } from "@/e2e/support/drivers";

// An item is a table that holds one text.
export default {
  type: "db",
  readTool: "db_query",
  write: (api, path, name, text) =>
    api.post(`${path}/batch`, {
      statements: [
        { sql: `CREATE TABLE "${name}" (text)` },
        { sql: `INSERT INTO "${name}" VALUES (?)`, params: [text] },
      ],
    }),
  async read(api, path) {
    const items: Record<string, string> = {};
    for (const { name } of (await ok(api.get(`${path}/tables`))).data) {
      const { rows } = await ok(api.post(`${path}/query`, { sql: `SELECT text FROM "${name}"` }));
      items[name] = rows[0][0];
    }
    return items;
  },
  remove: (api, path, name) => api.post(`${path}/query`, { sql: `DROP TABLE "${name}"` }),
  readExport(file) {
    const names = file.prepare<[], string>("SELECT name FROM sqlite_schema").pluck().all();
    const textOf = (name: string): unknown => file.prepare(`SELECT * FROM "${name}"`).pluck().get();
    return Object.fromEntries(names.map((name) => [name, String(textOf(name))]));
  },
} satisfies Driver;
