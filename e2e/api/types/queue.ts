import { listAll } from "@/e2e/support/client";
import type { Driver } from "@/e2e/support/drivers";

// Each item is the one job of the queue with its name.
export default {
  type: "queue",
  readTool: "queue_receive",
  write: (api, path, name, text) =>
    api.post(`${path}/queues/${name}/send`, { jobs: [{ body: text }] }),
  async read(api, path) {
    const items: Record<string, string> = {};
    for (const { name } of await listAll(api, `${path}/queues`)) {
      for (const job of await listAll(api, `${path}/queues/${name}/jobs`)) items[name] = job.body;
    }
    return items;
  },
  remove: (api, path, name) => api.delete(`${path}/queues/${name}`),
} satisfies Driver;
