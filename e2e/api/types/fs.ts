import { readContents } from "@/e2e/support/content";
import type { Driver } from "@/e2e/support/drivers";

export default {
  type: "fs",
  readTool: "fs_read",
  write: (api, path, name, text) => api.put(`${path}/files/${name}`, text),
  read: (api, path) => readContents(api, `${path}/files`),
  remove: (api, path, name) => api.delete(`${path}/files/${name}`),
} satisfies Driver;
