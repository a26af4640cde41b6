import { listAll, ok } from "@/e2e/support/client";
import type { Driver } from "@/e2e/support/drivers";

export default {
  type: "vault",
  readTool: "vault_list",
  write: (api, path, name, text) => api.put(`${path}/secrets/${name}`, { value: text }),
  async read(api, path) {
    const values: Record<string, string> = {};
    for (const { name } of await listAll(api, `${path}/secrets`)) {
      values[name] = (await ok(api.get(`${path}/secrets/${name}`))).value;
    }
    return values;
  },
  remove: (api, path, name) => api.delete(`${path}/secrets/${name}`),
} satisfies Driver;
