// The seven types, each seen as texts under names like `folder/leaf`.
import assert from "node:assert/strict";
import { type Answer, type Client, listAll, ok } from "@/e2e/support/client";
import { download, sha256, tarOf } from "@/e2e/support/content";
import { MAX_INLINE_BYTES } from "@/lib/core/limits";

export type Item = { name: string; text: string };
/** The SHA-256 of each text, by its name. */
export type Contents = Record<string, string>;

export interface Kind {
  /** The most items that one atomic call can write. */
  batch: number;
  longestText: number;
  /** Writing a name again would add a second item. */
  onlyAdds?: true;
  merges?: true;
  /** Runs before each write, and changes no item. */
  prepare?(api: Client, path: string): Promise<Answer>;
  put(api: Client, path: string, folder: string, items: Item[]): Promise<Answer>;
  /** For a type that writes one item at a time, a folder holds only `folder/0`. */
  removeFolder(api: Client, path: string, folder: string): Promise<Answer>;
  read(api: Client, path: string): Promise<Contents>;
  /** `put` as operations of a transaction. */
  operations?(folder: string, items: Item[]): object[];
}

export function contentsOf(items: Item[]): Contents {
  const contents = Object.fromEntries(items.map(({ name, text }) => [name, sha256(text)]));
  assert.equal(Object.keys(contents).length, items.length, "an item is there twice");
  return contents;
}

/** Blobs are downloaded, since a record could name one that is gone. */
async function readContent(api: Client, list: string, query = ""): Promise<Contents> {
  const contents: Contents = {};
  for (const { path, key = path, size, sha256: listed } of await listAll(api, list + query)) {
    contents[key] =
      size > MAX_INLINE_BYTES ? sha256(await download(api, `${list}/${key}`)) : listed;
  }
  return contents;
}

function memoriesOf(folder: string, items: Item[]): object[] {
  return items.map(({ name, text }) => ({ text, tags: [folder], metadata: { name } }));
}

function jobsOf(items: Item[]): object[] {
  return items.map((body) => ({ body }));
}

const kv: Kind = {
  batch: 100,
  longestText: 50_000,
  merges: true,
  put: (api, path, _, items) =>
    api.post(`${path}/mset`, {
      items: items.map(({ name, text }) => ({ key: name, value: text })),
    }),
  removeFolder: (api, path, folder) => api.delete(`${path}/keys?prefix=${folder}/`),
  async read(api, path) {
    const entries = await listAll(api, `${path}/keys?values=1&limit=1000`);
    return contentsOf(entries.map(({ key, value }) => ({ name: key, text: value })));
  },
  operations: (_, items) =>
    items.map(({ name, text }) => ({ op: "kv.set", key: name, value: text })),
};

const db: Kind = {
  batch: 50,
  longestText: 50_000,
  merges: true,
  prepare: (api, path) =>
    api.post(`${path}/exec`, { sql: "CREATE TABLE IF NOT EXISTS items (name PRIMARY KEY, text)" }),
  put: (api, path, _, items) =>
    api.post(`${path}/batch`, {
      statements: items.map((params) => ({
        sql: "REPLACE INTO items VALUES (:name, :text)",
        params,
      })),
    }),
  removeFolder: (api, path, folder) =>
    api.post(`${path}/query`, {
      sql: "DELETE FROM items WHERE name GLOB ?",
      params: [`${folder}/*`],
    }),
  async read(api, path) {
    const rowsOf = async (sql: string): Promise<string[][]> =>
      (await ok(api.post(`${path}/query`, { sql }))).rows;
    assert.deepEqual(await rowsOf("PRAGMA integrity_check"), [["ok"]]);
    if ((await rowsOf("SELECT name FROM sqlite_schema")).length === 0) return {};
    const rows = await rowsOf("SELECT name, text FROM items");
    return contentsOf(rows.map(([name = "", text = ""]) => ({ name, text })));
  },
};

const fs: Kind = {
  batch: 1000,
  longestText: 1_500_000,
  merges: true,
  async put(api, path, _, items) {
    const [only, second] = items;
    if (only && !second) return api.put(`${path}/files/${only.name}`, only.text);
    const entries = items.map(({ name, text }) => ({ name, content: text }));
    return api.put(`${path}/archive`, await tarOf(entries));
  },
  removeFolder: (api, path, folder) => api.delete(`${path}/files/${folder}?recursive`),
  read: (api, path) => readContent(api, `${path}/files`, "?recursive&type=file&limit=1000"),
  operations: (_, items) => items.map(({ name, text }) => ({ op: "fs.write", path: name, text })),
};

const queue: Kind = {
  batch: 20,
  longestText: 20_000,
  onlyAdds: true,
  put: (api, path, folder, items) =>
    api.post(`${path}/queues/${folder}/send`, { jobs: jobsOf(items) }),
  removeFolder: (api, path, folder) => api.delete(`${path}/queues/${folder}`),
  async read(api, path) {
    const jobs = [];
    for (const { name } of await listAll(api, `${path}/queues`)) {
      jobs.push(...(await listAll(api, `${path}/queues/${name}/jobs`)));
    }
    return contentsOf(jobs.map(({ body }) => body));
  },
  operations: (folder, items) => [{ op: "queue.send", queue: folder, jobs: jobsOf(items) }],
};

const memory: Kind = {
  batch: 20,
  longestText: 5000,
  onlyAdds: true,
  merges: true,
  put: (api, path, folder, items) =>
    api.post(`${path}/memories`, { memories: memoriesOf(folder, items) }),
  removeFolder: (api, path, folder) => api.post(`${path}/forget`, { filter: { tags: [folder] } }),
  async read(api, path) {
    const memories = await listAll(api, `${path}/memories`);
    // The search index is a file of its own, which a kill can leave behind the records.
    for (const { id, text, metadata } of memories.slice(0, 1).concat(memories.slice(-1))) {
      const search = { query: text.slice(0, 100), filter: { metadata } };
      const { data } = await ok(api.post(`${path}/recall`, search));
      assert.equal(data[0]?.id, id, "a memory is listed but not recalled");
    }
    return contentsOf(memories.map(({ text, metadata }) => ({ name: metadata.name, text })));
  },
  operations: (folder, items) => [{ op: "memory.remember", memories: memoriesOf(folder, items) }],
};

const vault: Kind = {
  batch: 1,
  longestText: 20_000,
  put: (api, path, folder, [item]) => api.put(`${path}/secrets/${folder}/0`, { value: item?.text }),
  removeFolder: (api, path, folder) => api.delete(`${path}/secrets/${folder}/0`),
  async read(api, path) {
    const items: Item[] = [];
    for (const { name } of await listAll(api, `${path}/secrets`)) {
      items.push({ name, text: (await ok(api.get(`${path}/secrets/${name}`))).value });
    }
    return contentsOf(items);
  },
};

const storage: Kind = {
  batch: 1,
  longestText: 3_000_000,
  merges: true,
  put: (api, path, folder, [item]) => api.put(`${path}/objects/${folder}/0`, item?.text),
  removeFolder: (api, path, folder) => api.delete(`${path}/objects/${folder}/0`),
  read: (api, path) => readContent(api, `${path}/objects`),
};

export const KINDS = { kv, db, fs, queue, memory, vault, storage };
export type Type = keyof typeof KINDS;
