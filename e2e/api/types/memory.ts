import { listAll, ok } from "@/e2e/support/client";
import type { Driver } from "@/e2e/support/drivers";

export default {
  type: "memory",
  readTool: "memory_recall",
  write: (api, path, name, text) =>
    api.post(`${path}/memories`, { memories: [{ text, tags: [name] }] }),
  async read(api, path) {
    const memories = await listAll(api, `${path}/memories`);
    for (const { id, text, tags } of memories) {
      const { data } = await ok(api.post(`${path}/recall`, { query: text, filter: { tags } }));
      if (data[0]?.id !== id) throw new Error(`The memory ${tags} is listed but not recalled.`);
    }
    return Object.fromEntries(memories.map(({ text, tags }) => [tags[0], text]));
  },
  remove: (api, path, name) => api.post(`${path}/forget`, { filter: { tags: [name] } }),
} satisfies Driver;
