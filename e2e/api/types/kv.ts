import { listAll } from "@/e2e/support/client";
import type { Driver } from "@/e2e/support/drivers";

export default {
  type: "kv",
  readTool: "kv_get",
  write: (api, path, name, text) => api.put(`${path}/keys/${name}`, { value: text }),
  async read(api, path) {
    const entries = await listAll(api, `${path}/keys?values=1`);
    return Object.fromEntries(entries.map(({ key, value }) => [key, value]));
  },
  remove: (api, path, name) => api.delete(`${path}/keys/${name}`),
  readExport(file) {
    const rows = file.prepare<[], { key: string; value: string }>("SELECT * FROM kv").all();
    return Object.fromEntries(rows.map(({ key, value }) => [key, JSON.parse(value)]));
  },
} satisfies Driver;
