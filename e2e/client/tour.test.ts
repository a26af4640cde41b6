// Every operation through the client, over both of its transports.
import { createHash, randomBytes } from "node:crypto";
import { Readable } from "node:stream";
import { describe, expect, test } from "vitest";
import { conformingFetch } from "@/e2e/support/conformance";
import { uniqueName } from "@/e2e/support/fixtures";
import { useServer } from "@/e2e/support/vitest";
import { Primitives, type PrimitiveType } from "@/lib/client";

const server = await useServer();
const conformance = await conformingFetch(server.url);
const BIG = 2n ** 63n - 1n;
const BYTES = new Uint8Array([0, 255, 128]);

describe.each([
  ["node:http", undefined],
  ["fetch", conformance.fetch],
])("over %s", (_, fetch) => {
  const client = new Primitives({ url: server.url, key: server.accountKey, fetch });
  const make = <Type extends PrimitiveType>(type: Type, group?: string) =>
    client.create(type, uniqueName(type), { group });
  const fails = (call: Promise<unknown>, status: number, code: string) =>
    expect(call).rejects.toMatchObject({ name: "PrimitivesError", status, code });

  test("kv", async () => {
    const kv = await make("kv");
    const value = { big: BIG, small: 1.5, text: "é😀" };
    const { version } = await kv.set("a//b c%2F?#", value, { ttl: "1h" });
    expect(await kv.get("a//b c%2F?#")).toMatchObject({ value, version });
    expect((await client.call("kv.get", { id: kv.id, key: "a//b c%2F?#" })).value).toEqual(value);
    expect((await kv.expire("a//b c%2F?#", null)).expires_at).toBeNull();
    expect(await kv.get("missing")).toBeNull();
    await fails(kv.set("a//b c%2F?#", 1, { if_version: 0 }), 412, "precondition_failed");
    expect((await kv.incr("n", { by: BIG - 1n })).value).toBe(BIG - 1n);
    await kv.mset([1, 2, 3, 4, 5].map((n) => ({ key: `p/${n}`, value: BYTES })));
    const listed = await kv.list({ prefix: "p/", limit: 2, values: true, reverse: false }).all();
    expect(listed.map(({ key, value }) => [key, value])).toEqual(
      [1, 2, 3, 4, 5].map((n) => [`p/${n}`, BYTES]),
    );
    expect(await kv.list({ limit: 2 }).all(3)).toHaveLength(3);
    expect([
      await kv.delete("p/1"),
      await kv.mdelete(["p/1", "p/2"]),
      await kv.deletePrefix("p/"),
    ]).toEqual([true, 1, 3]);
    await kv.destroy();
    await fails(kv.get("n"), 404, "not_found");
  });

  test("db", async () => {
    const db = await make("db");
    await db.exec("CREATE TABLE t (id INTEGER PRIMARY KEY, data BLOB)");
    expect((await db.query("INSERT INTO t VALUES (?, ?)", [BIG, BYTES])).last_insert_rowid).toBe(
      BIG,
    );
    expect(await db.all("SELECT * FROM t WHERE id = :id", { id: BIG })).toEqual([
      { id: BIG, data: BYTES },
    ]);
    expect(await db.tables()).toMatchObject([{ name: "t" }]);
    await fails(db.query("SELEC 1"), 400, "sql_error");
    await fails(db.query("SELECT ?", [Number.NaN]), 400, "invalid_request");

    const trial = await db.createBranch("trial");
    expect(await trial.batch([{ sql: "DELETE FROM t" }], { branch: undefined })).toMatchObject([
      { changes: 1 },
    ]);
    expect(await db.all("SELECT id FROM t")).toHaveLength(1);
    await db.promote("trial");
    expect(await db.all("SELECT id FROM t")).toEqual([]);
    await db.deleteBranch("trial");
    expect(await db.branches().all()).toMatchObject([{ name: "main" }]);
  });

  test("fs", async () => {
    const fs = await make("fs");
    await fs.write("src/a.txt", "\ufeffone\n");
    await fs.append("src/a.txt", "two\n");
    await fs.edit("src/a.txt", { old: "two", new: "2" });
    await fs.copy("src/a.txt", "b.txt");
    await fs.move("b.txt", "c.txt");
    await fs.mkdir("empty");
    expect(await fs.readText("c.txt")).toBe("\ufeffone\n2\n");
    expect(await fs.readText("c.txt", { lines: "2" })).toBe("2\n");
    expect(await fs.stat("c.txt")).toMatchObject({
      size: 9,
      content_type: expect.stringMatching(/^text\/plain/),
    });
    expect(await fs.grep("^2", { limit: 1 }).all()).toMatchObject([
      { path: "c.txt" },
      { path: "src/a.txt" },
    ]);
    expect(await fs.unpack((await fs.pack({ dir: "src" })).body!, { dir: "out" })).toMatchObject({
      files: 1,
    });
    expect(await fs.delete("src", { recursive: true })).toBe(1);
    expect((await fs.list().all()).map(({ path }) => path)).toEqual(["c.txt", "empty", "out"]);
  });

  test("storage", async () => {
    const storage = await make("storage");
    const bytes = randomBytes(3_000_000);
    const metadata = { author: "Zoë 😀" };
    const info = await storage.put(
      "big",
      Readable.from([bytes.subarray(0, 9), bytes.subarray(9)]),
      { metadata, content_type: "image/png" },
    );
    expect(info).toMatchObject({
      metadata,
      content_type: "image/png",
      sha256: createHash("sha256").update(bytes).digest("hex"),
    });
    expect(bytes.equals(await storage.read("big"))).toBe(true);
    expect([...(await storage.read("big", { range: { start: 1, end: 2 } }))]).toEqual([
      bytes[1],
      bytes[2],
    ]);
    expect((await storage.download("big", { if_none_match: info.etag })).status).toBe(304);
    await fails(storage.read("big", { range: { start: 9e6 } }), 416, "range_not_satisfiable");
    await fails(storage.put("big", bytes, { if_none_match: "*" }), 412, "precondition_failed");
    await storage.put("note", new Blob(["hi"], { type: "text/x-note" }));
    const { url } = await storage.sign("note", { method: "GET" });
    expect(await (await globalThis.fetch(url)).text()).toBe("hi");
    expect(await storage.delete("big", { if_match: info.etag })).toBe(true);
    expect(await storage.list().all()).toMatchObject([
      { key: "note", content_type: "text/x-note" },
    ]);
    expect(await client.call("storage.preflight", { id: storage.id, key: "note" })).toBeUndefined();
  });

  test("queue", async () => {
    const queues = await make("queue");
    const job = await queues.send("mail", { to: BIG }, { max_attempts: 1 });
    const [leased] = await queues.receive("mail");
    expect(leased).toMatchObject({ id: job.id, body: { to: BIG } });
    expect((await queues.extend("mail", [leased.receipt], { lease: "1m" })).ok).toHaveLength(1);
    await queues.nack("mail", [leased.receipt], { error: "bounced" });
    expect(await queues.job("mail", job.id)).toMatchObject({
      state: "dead",
      last_error: "bounced",
    });
    expect((await queues.ack("mail", [leased.receipt])).stale).toHaveLength(1);
    expect(await queues.redrive("mail")).toBe(1);
    await queues.sendMany("mail", [{ body: 1 }, { body: 2 }]);
    expect(await queues.list().all()).toMatchObject([{ name: "mail", ready: 3 }]);
    expect((await queues.count("mail")).ready).toBe(3);
    expect(await queues.deleteJob("mail", job.id)).toBe(true);
    expect(await queues.jobs("mail").all()).toHaveLength(2);
    expect(await queues.purge("mail")).toBe(2);
  });

  test("memory", async () => {
    const memory = await make("memory");
    const { id } = await memory.remember("Ada drinks tea", { tags: ["food"] });
    await memory.rememberMany([{ text: "Bob rides a bike", metadata: { n: BIG } }]);
    await memory.edit(id, { text: "Ada drinks coffee" });
    expect((await memory.get(id)).text).toBe("Ada drinks coffee");
    expect((await memory.recall("who likes coffee?", { highlight: true })).data[0].id).toBe(id);
    expect(await memory.list({ filter: { metadata: { n: BIG } } }).all()).toMatchObject([
      { text: "Bob rides a bike" },
    ]);
    expect([await memory.forget({ filter: { tags: ["food"] } }), await memory.delete(id)]).toEqual([
      1,
      false,
    ]);
  });

  test("vault and API keys", async () => {
    const vault = await make("vault");
    await vault.set("api/token", "one");
    await vault.set("api/token", "two");
    const { id, key } = await client.apiKeys.create("agent", { group: "default" });
    const agent = new Primitives({ url: server.url, key, fetch }).handle("vault", vault.id);
    await fails(agent.get("api/token"), 403, "forbidden");
    const grant = await vault.grant({ api_key: id, secret: "api/*" });
    expect((await agent.get("api/token")).value).toBe("two");
    expect(await vault.grants().all()).toEqual([grant]);
    await vault.revoke(grant.id);
    expect(
      [await vault.versions("api/token").all(), await vault.list().all()].map(
        ({ length }) => length,
      ),
    ).toEqual([2, 1]);
    expect(await vault.delete("api/token")).toBe(true);
    await client.apiKeys.update(id, { tools: [] });
    expect(await client.apiKeys.list({ group: "default" }).all()).toMatchObject([
      { id, tools: [] },
    ]);
    await client.apiKeys.revoke(id);
    await fails(agent.info(), 401, "unauthorized");
  });

  test("history", async () => {
    const kv = await make("kv");
    await kv.set("a", 1);
    const snapshot = await kv.snapshot("one");
    const changes = await kv.watch();
    await kv.set("a", 2);
    for await (const change of changes) {
      expect(change).toMatchObject({ action: "kv.set", targets: ["a"] });
      break;
    }
    expect((await kv.at("one").get("a"))?.value).toBe(1);
    await fails(kv.at("one").set("a", 3), 400, "invalid_request");
    expect(await kv.diff(snapshot).all()).toMatchObject([{ key: "a", change: "changed" }]);
    const fork = await kv.fork();
    await fork.set("b", 1);
    expect(await kv.merge(fork)).toEqual({ applied: 1, conflicts: [] });
    await kv.restore(snapshot);
    expect((await client.call("primitive.undo_point", { id: kv.id })).data?.allowed).toBe(true);
    await kv.undo();
    expect((await (await make("kv")).import((await kv.export()).body!)).items).toBe(2);
    expect((await (await kv.at("one").fork({ name: uniqueName("old") })).stats()).items).toBe(1);
    expect(await kv.snapshots().all()).toEqual([snapshot]);
    await kv.deleteSnapshot("one");
    await kv.pause();
    await fails(kv.get("a"), 423, "paused");
    expect((await kv.info()).paused).toBe(true);
    await kv.resume();
    expect((await client.list("primitive.audit", { id: kv.id }).all(1))[0].action).toBe(
      "primitive.resume",
    );
  });

  test("groups and the workspace", async () => {
    const { name: group } = await client.groups.create(uniqueName("team"));
    const kv = await make("kv", group);
    await kv.update({ name: "notes" });
    expect((await client.open("kv", "notes", { group })).id).toBe(kv.id);
    const checkpoint = await client.groups.checkpoint(group, { name: "empty" });
    expect(await client.transaction([{ primitive: kv.id, op: "kv.incr", key: "n" }])).toMatchObject(
      [{ value: 1 }],
    );
    await client.groups.restore(group, "empty");
    expect(await kv.get("n")).toBeNull();
    expect(await client.groups.checkpoints(group).all()).toEqual([checkpoint]);
    await client.groups.deleteCheckpoint(group, "empty");
    await client.groups.fork(group, { name: `${group}-2` });
    await client.groups.update(group, { max_bytes: 1 });
    await fails(kv.set("k", "too much"), 429, "quota_exceeded");
    await fails(client.groups.delete(group), 409, "conflict");
    await client.groups.delete(group, { force: true });
    expect(await client.groups.list({ search: group }).all()).toEqual([
      await client.groups.get(`${group}-2`),
    ]);
    expect(
      await client.list("audit.list", {}, { group, action: "group.delete" }).all(),
    ).toHaveLength(1);
    expect((await client.call("usage.get", {})).operations).toBeGreaterThan(0);
    const backup = await client.download("workspace.backup", {});
    expect(await backup.text()).toMatch(/^manifest.json.*sha256 \w{64}\n$/s);
    await client.call("workspace.update", {}, { plan: "team" });
    expect((await client.call("workspace.get", {})).plan).toBe("team");
    expect((await client.call("session.create", {}, { key: server.accountKey })).id).toBe(
      (await client.me()).id,
    );
    await client.call("session.delete", {});
    expect((await client.call("openapi.get", {})).openapi).toBe("3.1.0");
  });
});

test("every operation was called, and each exchange was as the OpenAPI document says", () => {
  expect(conformance.faults).toEqual([]);
  expect([...conformance.unseen]).toEqual([]);
});
