import { exportedObjects, readContents } from "@/e2e/support/content";
import type { Driver } from "@/e2e/support/drivers";

export default {
  type: "storage",
  readTool: "storage_read",
  write: (api, path, name, text) => api.put(`${path}/objects/${name}`, text),
  read: (api, path) => readContents(api, `${path}/objects`),
  remove: (api, path, name) => api.delete(`${path}/objects/${name}`),
  readExport: (file) =>
    Object.fromEntries(exportedObjects(file).map(({ key, bytes }) => [key, bytes.toString()])),
} satisfies Driver;
