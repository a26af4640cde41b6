// One call of every operation, written once for all interfaces and sizes.
import { range, valueFor } from "@/bench/kv-data";
import { uniqueName } from "@/e2e/support/fixtures";
import type { HandleOf, Primitives, PrimitiveType } from "@/lib/client";
import type { InputOf, OperationName, PathOf } from "@/lib/client/operations";
import type { Input } from "./interfaces";

export interface Size {
  name: string;
  /** In a batch, a list or a folder. */
  items: number;
  /** Of each of those items. One that is sent alone is as large as a whole batch. */
  bytes: number;
}

export interface Tour extends Size {
  /** For what the timed calls need first. */
  client: Primitives;
  accountKey: string;
  time<Name extends OperationName>(
    operation: Name,
    path: PathOf<Name>,
    input?: InputOf<Name> & Pick<Input, "content">,
  ): Promise<void>;
}

interface Stop extends Tour {
  group: string;
  /** One for each item. */
  names: string[];
  /** A text of one item's size, and one of a whole batch's. */
  part: string;
  whole: string;
  make<Type extends PrimitiveType>(type: Type): Promise<HandleOf<Type>>;
}

function textOf(bytes: number): string {
  const line = (index: number): string =>
    `${valueFor(index).slice(0, 48).replace(/.{6}/g, "$& ")}\n`;
  return range(Math.ceil(bytes / 57))
    .map(line)
    .join("")
    .slice(0, bytes);
}

async function kv({ make, time, names, part, whole }: Stop): Promise<void> {
  const { id } = await make("kv");
  const items = names.map((key) => ({ key, value: part }));
  await time("kv.set", { id, key: "one" }, { value: whole });
  await time("kv.get", { id, key: "one" });
  await time("kv.expire", { id }, { key: "one", ttl: "1h" });
  await time("kv.delete", { id, key: "one" });
  await time("kv.incr", { id }, { key: "count" });
  await time("kv.mset", { id }, { items });
  await time("kv.mget", { id }, { keys: names });
  await time("kv.list", { id }, { values: true });
  await time("kv.mdelete", { id }, { keys: names });
  const operations = items.map((item) => ({ ...item, primitive: id, op: "kv.set" as const }));
  await time("transaction.run", {}, { operations });
  await time("kv.delete_prefix", { id }, { prefix: "item" });
}

async function db({ make, time, names, part }: Stop): Promise<void> {
  const { id } = await make("db");
  await time("db.exec", { id }, { sql: "CREATE TABLE notes (name TEXT PRIMARY KEY, text TEXT)" });
  const statements = names.map((name) => ({
    sql: "INSERT INTO notes VALUES (?, ?)",
    params: [name, part],
  }));
  await time("db.batch", { id }, { statements });
  await time("db.query", { id }, { sql: "SELECT * FROM notes" });
  await time("db.tables", { id });
  await time("branch.create", { id }, { name: "trial" });
  await time("branch.list", { id });
  await time("branch.promote", { id, name: "trial" });
  await time("branch.delete", { id, name: "trial" });
}

async function fs({ make, time, names, part, whole }: Stop): Promise<void> {
  const files = await make("fs");
  const { id } = files;
  await Promise.all(names.map((name) => files.write(`src/${name}`, part)));
  await time("fs.write", { id, path: "one" }, { content: whole });
  await time("fs.append", { id }, { path: "one", text: "the end" });
  await time("fs.edit", { id }, { path: "one", old: "the end", new: "more to come" });
  await time("fs.read", { id, path: "one" });
  await time("fs.stat", { id }, { path: "one" });
  await time("fs.list", { id }, { dir: "src" });
  await time("fs.grep", { id }, { pattern: "to come$" });
  await time("fs.mkdir", { id }, { path: "empty" });
  await time("fs.copy", { id }, { from: "src", to: "copy" });
  await time("fs.move", { id }, { from: "copy", to: "moved" });
  await time("fs.delete", { id, path: "moved" }, { recursive: true });
  await time("fs.export", { id }, { dir: "src" });
  const content = new Uint8Array(await (await files.pack({ dir: "src" })).arrayBuffer());
  await time("fs.unpack", { id }, { dir: "unpacked", content });
}

async function storage({ make, time, names, part, whole }: Stop): Promise<void> {
  const objects = await make("storage");
  const { id } = objects;
  await Promise.all(names.map((name) => objects.put(name, part)));
  await time("storage.put", { id, key: "one" }, { content: whole });
  await time("storage.get", { id, key: "one" });
  await time("storage.list", { id });
  await time("storage.sign", { id }, { key: "one", method: "GET" });
  await time("storage.preflight", { id, key: "one" });
  await time("storage.delete", { id, key: "one" });
}

async function queue({ make, time, names, part, items: max }: Stop): Promise<void> {
  const queues = await make("queue");
  const { id } = queues;
  const path = { id, queue: "work" };
  const jobs = names.map(() => ({ body: part, max_attempts: 1 }));
  const receive = async (): Promise<{ receipts: string[] }> => ({
    receipts: (await queues.receive("work", { max })).map(({ receipt }) => receipt),
  });
  await time("queue.send", path, { jobs });
  await time("queue.jobs", path);
  await time("queue.count", path);
  await time("queue.list", { id });
  const leased = await receive();
  await time("queue.extend", path, leased);
  await time("queue.nack", path, leased);
  await time("queue.redrive", path);
  await time("queue.ack", path, await receive());
  const job = (await queues.sendMany("work", jobs))[0]?.id as string;
  await time("queue.receive", path, { max });
  await time("queue.get", { ...path, job });
  await time("queue.delete", { ...path, job });
  await time("queue.purge", path);
}

async function memory({ make, time, names, part, items }: Stop): Promise<void> {
  const store = await make("memory");
  const { id } = store;
  const memories = names.map((name) => ({ text: `${name} ${part}`, tags: ["bulk"] }));
  await time("memory.remember", { id }, { memories });
  const one = { id, memory: (await store.remember("Ada drinks tea")).id };
  // The first recall builds the index.
  await store.recall("tea");
  await time("memory.recall", { id }, { query: part.slice(0, 30), limit: items });
  await time("memory.list", { id });
  await time("memory.edit", one, { text: part });
  await time("memory.get", one);
  await time("memory.delete", one);
  await time("memory.forget", { id }, { filter: { tags: ["bulk"] } });
}

async function vaultAndKeys({ make, time, client, group, names, part }: Stop): Promise<void> {
  const vault = await make("vault");
  const { id } = vault;
  await Promise.all(names.map((name) => vault.set(name, part)));
  await time("vault.set", { id, name: "one" }, { value: part });
  await time("vault.read", { id, name: "one" });
  await time("vault.versions", { id, name: "one" });
  await time("vault.list", { id });
  await time("vault.delete", { id, name: "one" });
  await time("api_key.create", {}, { name: "spare", group });
  const { id: keyId } = await client.apiKeys.create("agent", { group });
  await time("grant.create", { id }, { api_key: keyId, secret: "one" });
  await time("grant.list", { id });
  await time("grant.delete", {
    id,
    grantId: (await vault.grant({ api_key: keyId, secret: "*" })).id,
  });
  await time("api_key.list", {});
  await time("api_key.update", { keyId }, { tools: [] });
  await time("api_key.delete", { keyId });
}

async function history({ make, time, group, names, part }: Stop): Promise<void> {
  const store = await make("kv");
  const { id } = store;
  await time("primitive.create", {}, { type: "kv", name: "made", group });
  await time("snapshot.create", { id }, { name: "empty" });
  const fork = await store.fork();
  await fork.mset(names.map((key) => ({ key, value: part })));
  await time("primitive.merge", { id }, { fork: fork.id });
  await time("primitive.diff", { id }, { from: "empty" });
  await time("primitive.fork", { id });
  await time("primitive.export", { id });
  const content = new Uint8Array(await (await store.export()).arrayBuffer());
  await time("primitive.import", { id: (await make("kv")).id }, { content });
  await time("primitive.restore", { id }, { snapshot: "empty" });
  await time("primitive.rename", { id }, { name: "renamed" });
  for (const verb of [
    "undo_point",
    "undo",
    "get",
    "stats",
    "audit",
    "watch",
    "pause",
    "resume",
  ] as const) {
    await time(`primitive.${verb}`, { id });
  }
  await time("snapshot.list", { id });
  await time("snapshot.delete", { id, snapshot: "empty" });
  await time("primitive.delete", { id });
}

async function workspace({ make, time, group: name, names, accountKey }: Stop): Promise<void> {
  await Promise.all(names.map(() => make("kv")));
  await time("primitive.list", {}, { group: name, limit: 100 });
  await time("checkpoint.create", { name }, { name: "before" });
  await time("checkpoint.list", { name });
  await time("group.restore", { name }, { checkpoint: "before" });
  await time("checkpoint.delete", { name, checkpoint: "before" });
  await time("group.fork", { name }, { name: `${name}-fork` });
  await time("group.update", { name }, { max_bytes: 1e12 });
  await time("group.get", { name });
  await time("group.delete", { name: `${name}-fork` }, { force: true });
  await time("workspace.update", {}, { plan: "team" });
  await time("session.create", {}, { key: accountKey });
  const rest = [
    "session.delete",
    "group.list",
    "api_key.get",
    "audit.list",
    "usage.get",
    "openapi.get",
    "workspace.get",
    "workspace.backup",
  ] as const;
  for (const operation of rest) await time(operation, {});
}

/** Works in a new group, and deletes it afterwards. */
export async function takeTour(tour: Tour): Promise<void> {
  const { client, items, bytes } = tour;
  const group = uniqueName("tour");
  await tour.time("group.create", {}, { name: group });
  const stop: Stop = {
    ...tour,
    group,
    names: range(items).map((index) => `item-${index}`),
    part: textOf(bytes),
    whole: textOf(items * bytes),
    make: (type) => client.create(type, uniqueName(type), { group }),
  };
  for (const visit of [kv, db, fs, storage, queue, memory, vaultAndKeys, history, workspace]) {
    await visit(stop);
  }
  await client.groups.delete(group, { force: true });
}
