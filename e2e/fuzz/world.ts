// A group with a primitive of each type, real data in each, and the values that name that data.
import { type Client, ok } from "@/e2e/support/client";
import { tarOf } from "@/e2e/support/content";
import {
  type ApiKey,
  createGroup,
  createKey,
  createPrimitive,
  fork,
  snapshot,
} from "@/e2e/support/fixtures";
import { encodeCursor } from "@/lib/core/pages";
import { PRIMITIVE_TYPES } from "@/lib/core/tools";

export interface World {
  agent: ApiKey;
  /** By type. */
  ids: Record<string, string>;
  /** Likely values of a field, by its name, for a call on a primitive of this type. */
  samplesFor(type: string): Record<string, unknown[]>;
}

const KEYS = ["a", "dir/b", "dir/sub/c.txt", "new"];
const DURATIONS = ["1h", 3600, "90s", "2 days"];
const TIMES = [0, 1_700_000_000_000, "2023-05-08", "2030-05-08T10:00:00+02:00"];
const SQL = [
  "SELECT * FROM t",
  "SELECT ?, json(?)",
  "SELECT :a",
  "INSERT INTO t (v) VALUES ('x') RETURNING *",
  "UPDATE t SET v = x'00ff' WHERE id = 1",
  "CREATE TABLE IF NOT EXISTS u (a REFERENCES t)",
  "PRAGMA table_info(t)",
  "BEGIN; DELETE FROM t WHERE id = 2; COMMIT",
];

const SAMPLES: Record<string, unknown[]> = {
  ...each(["key", "keys", "path", "secret", "target", "start", "end"], KEYS),
  ...each(["ttl", "ttl_if_new", "lease", "delay", "expires_in", "timeout"], DURATIONS.slice(2)),
  ...each(["checkpoint_every", "audit_retention"], DURATIONS),
  ...each(["since", "until", "occurred_at"], TIMES),
  ...each(["text", "query", "content", "error"], ["one two", "Ana moved in May 2023", "5月8日"]),
  ...each(["prefix", "dir", "search"], ["dir", "dir/", "a"]),
  ...each(["If-Match", "If-None-Match", "If-Range", "if_match"], ["*", '"a", W/"b"']),
  ...each(["after", "Last-Event-ID"], ["0", "1"]),
  name: ["a", "one", "two", "three"],
  from: ["a", "dir", "one", "base", "main"],
  to: ["new", "dir/sub", "one", "live"],
  cursor: ["", encodeCursor("a"), encodeCursor("1:a"), encodeCursor("\0"), "9", "0".repeat(26)],
  value: ["aGk=", 1, { a: [null, 1.5] }],
  metadata: [{ a: 1 }, { b: { c: ["d"] } }],
  filter: ['{"tags":["red"]}', '{"metadata":{"a":1},"since":0}'],
  tags: ["red", "blue"],
  thread: ["chat"],
  embedding: [[1, 0, 0.5]],
  queue: ["jobs", "other"],
  wait: [0, "1ms"],
  sql: SQL,
  params: [[], [1, "[2]"], [{ base64: "AP8=" }, null], { a: 1.5 }],
  branch: ["main", "one"],
  snapshot: ["one"],
  checkpoint: ["one"],
  delimiter: ["/"],
  old: ["two", "o"],
  pattern: ["two", "^t.+e$", "(?i)O\\w"],
  glob: ["*", "**/*.{txt,md}", "[a-c]"],
  lines: ["1", "2-3", "2-"],
  Range: ["bytes=0-1", "bytes=-2", "bytes=2-"],
  action: ["kv.set"],
};

function each(names: string[], values: unknown[]): Record<string, unknown[]> {
  return Object.fromEntries(names.map((name) => [name, values]));
}

/** Each gives the samples that only the server can make. */
const FILLERS: Record<string, (api: Client, path: string, agent: ApiKey) => Promise<object>> = {
  kv: (api, path) => putAll(api, `${path}/keys`, { value: 1, ttl: "1h" }),
  storage: (api, path) => putAll(api, `${path}/objects`, "one\ntwo\nthree\n"),
  async fs(api, path) {
    await putAll(api, `${path}/files`, "one\ntwo\nthree\n");
    return { bytes: [await tarOf([{ name: "packed/a", content: "one" }])] };
  },
  async vault(api, path, agent) {
    await putAll(api, `${path}/secrets`, { value: "hush" });
    const grant = await ok(api.post(`${path}/grants`, { api_key: agent.id, secret: "*" }));
    return { grantId: [grant.id] };
  },
  async db(api, path) {
    const sql = "CREATE TABLE t (id INTEGER PRIMARY KEY, v); INSERT INTO t (v) VALUES (1), ('b')";
    await ok(api.post(`${path}/exec`, { sql }));
    await ok(api.post(`${path}/branches`, { name: "one" }));
    return {};
  },
  async queue(api, path) {
    const jobs = [1, 2, 3, 4, 5, 6].map((body) => ({ body, max_attempts: body }));
    const sent = await ok(api.post(`${path}/queues/jobs/send`, { jobs }));
    const leased = await ok(api.post(`${path}/queues/jobs/receive`, { max: 4, lease: "1h" }));
    const receipts = leased.data.map(({ receipt }: any) => receipt);
    await ok(api.post(`${path}/queues/jobs/nack`, { receipts: receipts.slice(0, 2) }));
    return { ...each(["job", "ids"], idsOf(sent)), receipts };
  },
  async memory(api, path) {
    const memories = ["one two", "Ana moved to Porto"].map((text) => ({
      text,
      tags: ["red"],
      metadata: { a: 1 },
      embedding: [1, 2, 3],
    }));
    return each(["memory", "ids"], idsOf(await ok(api.post(`${path}/memories`, { memories }))));
  },
};

function idsOf({ data }: { data: { id: string }[] }): string[] {
  return data.map(({ id }) => id);
}

async function putAll(api: Client, path: string, body: string | object): Promise<object> {
  // In turn, so that each key gets the same version in every run.
  for (const key of KEYS.slice(0, -1)) await ok(api.put(`${path}/${key}`, body));
  return {};
}

/** `types` are those that the calls will name; the others are left out, to save time. */
export async function createWorld(
  api: Client,
  types: readonly string[] = PRIMITIVE_TYPES,
): Promise<World> {
  await ok(api.patch("/v1/workspace", { plan: "enterprise", storage_cap_bytes: null }));
  const group = await createGroup(api);
  const [agent, spare] = await Promise.all([createKey(api, { group }), createKey(api, { group })]);
  const ids: Record<string, string> = {};
  const own: Record<string, object> = {};
  await Promise.all(
    types.map(async (type) => {
      const primitive = await createPrimitive(api, type, group, "main");
      await snapshot(api, primitive, "empty");
      await ok(api.post(`${primitive.path}/restore`, { snapshot: "empty" }));
      const made = await FILLERS[type]?.(api, primitive.path, agent);
      await snapshot(api, primitive, "one");
      ids[type] = primitive.id;
      own[type] = { ...made, fork: [(await fork(api, primitive)).id] };
    }),
  );
  await ok(api.post(`/v1/groups/${group}/checkpoints`, { name: "one" }));
  const shared = { ...SAMPLES, ...each(["keyId", "api_key", "actor"], [spare.id]), group: [group] };
  return {
    agent,
    ids,
    samplesFor: (type) => ({
      ...shared,
      ...each(["id", "primitive", "forked_from"], [ids[type]]),
      ...own[type],
    }),
  };
}
