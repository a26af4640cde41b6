// A workspace with some of everything, and a way to read all of it back through the API.
import { hash } from "node:crypto";
import { type Client, listAll, ok } from "@/e2e/support/client";
import {
  createGroup,
  createKey,
  createPrimitive,
  fork,
  type Primitive,
  snapshot,
} from "@/e2e/support/fixtures";
import { PRIMITIVE_TYPES, type PrimitiveType } from "@/lib/core/tools";

/** Just too large to be kept in its record. */
export const BLOB = Buffer.alloc(70_000, "blob\u0000\u00ff");

export interface Sample extends Record<PrimitiveType, Primitive> {
  /** The secret of a key that is scoped to the group, and has a grant on the vault. */
  agentKey: string;
}

type Write = (api: Client, path: string, name: string) => Promise<unknown>;

/** Adds items whose names or contents hold `name`. */
export const WRITES: Record<PrimitiveType, Write> = {
  async kv(api, path, name) {
    const exact = `{"value":{"2":12345678901234567890.10,"1":"é😀\\u0000\\n"}}`;
    await ok(api.put(`${path}/keys/${name}`, exact));
    await ok(api.put(`${path}/keys/${name}-timed`, { value: name, ttl: "365d" }));
    await ok(api.put(`${path}/keys/${name}-bytes`, { value: "AP8AgA==", encoding: "bytes" }));
  },
  async db(api, path, name) {
    const sql = `CREATE TABLE IF NOT EXISTS notes (id INTEGER PRIMARY KEY, name, data);
      INSERT INTO notes (name, data) VALUES ('${name}', x'00ff')`;
    await ok(api.post(`${path}/exec`, { sql }));
  },
  async fs(api, path, name) {
    await ok(api.put(`${path}/files/src/${name}.txt`, `${name}\n`));
    await ok(api.post(`${path}/mkdir`, { path: `empty-${name}` }));
  },
  async queue(api, path, name) {
    const jobs = [
      { body: name, dedup_key: name },
      { body: name.padEnd(2100, "."), priority: 3 },
    ];
    await ok(api.post(`${path}/queues/work/send`, { jobs }));
  },
  async memory(api, path, name) {
    const memories = [
      { text: `The ${name} lighthouse is red`, tags: [name], embedding: [1, 0, 0.5] },
      { text: `We talked about ${name}`, thread: "chat", ttl: "365d" },
    ];
    await ok(api.post(`${path}/memories`, { memories }));
  },
  async vault(api, path, name) {
    await ok(api.put(`${path}/secrets/token`, { value: `secret-${name}` }));
  },
  async storage(api, path, name) {
    await ok(api.put(`${path}/objects/${name}`, name, { "x-meta-made-by": "tests" }));
  },
};

export async function fillWorkspace(api: Client): Promise<Sample> {
  const group = await createGroup(api, { name: "agent" });
  const made = {} as Record<PrimitiveType, Primitive>;
  for (const type of PRIMITIVE_TYPES) {
    const primitive = await createPrimitive(api, type, group, type);
    made[type] = primitive;
    await WRITES[type](api, primitive.path, "first");
    await snapshot(api, primitive, "early");
    const copy = await fork(api, primitive, { name: `${type}-fork` });
    await WRITES[type](api, copy.path, "forked");
    await WRITES[type](api, primitive.path, "second");
    if (type === "kv") await ok(api.post(`${primitive.path}/merge`, { fork: copy.id }));
  }
  await ok(api.delete(`${made.kv.path}/keys/first-bytes`));
  await ok(api.put(`${made.fs.path}/files/large.bin`, BLOB));
  await ok(api.put(`${made.storage.path}/objects/large.bin`, BLOB));
  await ok(api.post(`${made.db.path}/branches`, { name: "trial" }));
  await ok(api.post(`${made.db.path}/query`, { sql: "DELETE FROM notes", branch: "trial" }));

  const failing = `${made.queue.path}/queues/failing`;
  await ok(api.post(`${failing}/send`, { jobs: [{ body: "doomed", max_attempts: 1 }] }));
  const [{ receipt }] = (await ok(api.post(`${failing}/receive`))).data;
  await ok(api.post(`${failing}/nack`, { receipts: [receipt], error: "it broke" }));

  const agent = await createKey(api, { name: "agent", group });
  await ok(api.post(`${made.vault.path}/grants`, { api_key: agent.id, secret: "token" }));
  await ok(api.post(`/v1/groups/${group}/checkpoints`, { name: "full" }));
  return { ...made, agentKey: agent.key };
}

/** `at` is the query that names a snapshot, or nothing. */
type Read = (api: Client, path: string, at: string) => Promise<unknown>;

async function withBytes(api: Client, list: string, at: string, extra = ""): Promise<unknown> {
  const items = await listAll(api, `${list}?${extra}${at}`);
  for (const item of items.filter(({ type }) => type !== "dir")) {
    item.read = hash("sha256", (await api.get(`${list}/${item.path ?? item.key}?${at}`)).bytes);
  }
  return items;
}

const READS: Record<PrimitiveType, Read> = {
  async kv(api, path, at) {
    const entries = await listAll(api, `${path}/keys?values=1&limit=1000&${at}`);
    return { entries, exact: (await api.get(`${path}/keys/first?${at}`)).text };
  },
  async db(api, path, at) {
    const branches = at ? [] : await listAll(api, `${path}/branches`);
    const where = at ? [{ snapshot: at.split("=")[1] }] : branches.map((b) => ({ branch: b.name }));
    const read = (target: object): Promise<unknown> =>
      ok(api.post(`${path}/query`, { sql: "SELECT * FROM notes", ...target }));
    return { branches, rows: await Promise.all(where.map(read)) };
  },
  fs: (api, path, at) => withBytes(api, `${path}/files`, at, "recursive=1&"),
  storage: (api, path, at) => withBytes(api, `${path}/objects`, at),
  async queue(api, path, at) {
    const queues = await listAll(api, `${path}/queues?${at}`);
    for (const each of queues)
      each.jobs = await listAll(api, `${path}/queues/${each.name}/jobs?${at}`);
    return queues;
  },
  memory: (api, path, at) => listAll(api, `${path}/memories?${at}`),
  async vault(api, path, at) {
    const secrets = await listAll(api, `${path}/secrets?${at}`);
    return Promise.all(secrets.map(({ name }) => ok(api.get(`${path}/secrets/${name}?${at}`))));
  },
};

/** The data of one primitive, live or at a snapshot. */
export function readData(
  api: Client,
  { type, id }: Primitive,
  snapshotId?: string,
): Promise<unknown> {
  const at = snapshotId ? `snapshot=${snapshotId}` : "";
  return READS[type as PrimitiveType](api, `/v1/primitives/${id}`, at);
}

/** All that users stored. It leaves out the audit log, which reading adds to. */
export async function readWorkspace(api: Client): Promise<unknown> {
  const groups = await listAll(api, "/v1/groups");
  for (const group of groups) {
    group.checkpoints = await listAll(api, `/v1/groups/${group.name}/checkpoints`);
  }
  const primitives = await listAll(api, "/v1/primitives");
  for (const primitive of primitives) {
    const path = `/v1/primitives/${primitive.id}`;
    primitive.data = await readData(api, primitive);
    primitive.snapshots = await listAll(api, `${path}/snapshots`);
    for (const each of primitive.snapshots) each.data = await readData(api, primitive, each.id);
    if (primitive.type === "vault") primitive.grants = await listAll(api, `${path}/grants`);
  }
  const keys = (await listAll(api, "/v1/api-keys")).map(({ last_used_at: _, ...key }) => key);
  return { groups, primitives, keys };
}
