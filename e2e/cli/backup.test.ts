import { spawnSync } from "node:child_process";
import { hash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import Database from "better-sqlite3";
import { afterAll, describe, expect, test } from "vitest";
import { cliOutput, runCli } from "@/e2e/support/cli";
import { listAll, ok } from "@/e2e/support/client";
import { createPrimitive } from "@/e2e/support/fixtures";
import type { TestServer } from "@/e2e/support/server";
import { expectError, ownServer, PATIENTLY, useServer } from "@/e2e/support/vitest";
import {
  backUpUnderLoad,
  expectUsable,
  readWithAudit,
  restoreAndStart,
  restoreUntilKilled,
} from "./backups";
import { BLOB, fillWorkspace } from "./workspace";

const env = { PRIMITIVES_MASTER_KEY: randomBytes(32).toString("hex") };
const source = await useServer({ env });
const { accountKey } = source;
const sample = await fillWorkspace(source.api);
const file = join(source.folder, "backup.tar");
await cliOutput(source, ["backup", file]);
const archive = readFileSync(file);

const newServer = () => ownServer({ env, accountKey });
const blobFiles = ({ dataDir }: TestServer) =>
  readdirSync(join(dataDir, "blobs"), { recursive: true }).filter(({ length }) => length > 64);

/** The archive with one text replaced by another of its length, and a checksum that fits. */
function forged(from: string, to: string): Buffer {
  const tar = Buffer.from(
    archive.toString("latin1", 0, archive.length - 72).replace(from, to),
    "latin1",
  );
  return Buffer.concat([tar, Buffer.from(`sha256 ${hash("sha256", tar)}\n`)]);
}

function flipped(at: number): Buffer {
  const bytes = Buffer.from(archive);
  bytes[at]! ^= 1;
  return bytes;
}

test("a restore gives the same contents, keys and audit log, and goes on from there", async () => {
  const api = await restoreAndStart(newServer(), file, env);
  expect(await readWithAudit(api)).toEqual(await readWithAudit(source.api));
  await ok(api.post(`${sample.kv.path}/restore/undo`));
  await expectUsable(api, sample);
});

test("the archive is a private tar that holds no secret", () => {
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const { status, stdout } = spawnSync("tar", ["tf", file], { encoding: "utf8" });
  expect(status).toBe(0);
  expect(stdout).toMatch(/^manifest.json\nblobs\/\w{64}\ntables\/\w+\/1.json.gz\n/);
  const unpack = `tar xOf ${file} manifest.json; tar xOf ${file} --wildcards 'tables/*' | gunzip`;
  const rows = spawnSync("sh", ["-c", unpack], { encoding: "utf8" }).stdout;
  expect(rows).toContain("lighthouse");
  for (const secret of [env.PRIMITIVES_MASTER_KEY, accountKey, sample.agentKey, "secret-first"]) {
    expect(rows).not.toContain(secret);
  }
});

test("it goes through pipes, and needs the master key only to start a server", async () => {
  const server = newServer();
  const { bytes } = await runCli(source, ["backup", "-"]);
  expect(await cliOutput(server, ["restore", "-"], { input: bytes })).toContain(
    "needs its master key",
  );
  await expect(server.start({ PRIMITIVES_MASTER_KEY: undefined })).rejects.toThrow("master key");
  expect(await listAll((await server.start()).api, "/v1/primitives")).toHaveLength(14);
});

test("a backup taken under load is of one instant", async () => {
  const busy = await newServer().start();
  const taken = join(busy.folder, "busy.tar");
  const verify = await backUpUnderLoad(busy, await fillWorkspace(busy.api), taken);
  await verify(await restoreAndStart(newServer(), taken, env));
});

describe("a refused restore makes nothing", () => {
  const DAMAGED = "cut short or has been altered";
  test.each<[string, Buffer, string]>([
    ["empty", Buffer.alloc(0), "is empty"],
    ["cut in half", archive.subarray(0, archive.length / 2), DAMAGED],
    ["without its checksum", archive.subarray(0, -72), DAMAGED],
    ["one byte short", archive.subarray(0, -1), DAMAGED],
    ["one byte long", Buffer.concat([archive, Buffer.from("\n")]), DAMAGED],
    ["altered in its manifest", flipped(600), DAMAGED],
    ["altered in a blob", flipped(40_000), DAMAGED],
    ["altered in its padding", flipped(archive.length - 100), DAMAGED],
    ["compressed", gzipSync(archive), "unpack it first"],
    ["of a later format", forged('"format":1', '"format":2'), "upgrade Primitives"],
    ["with an unknown column", forged('"paused"', '"frozen"'), "upgrade Primitives"],
  ])("%s", async (_, input, message) => {
    const server = newServer();
    const { status, stderr } = await runCli(server, ["restore", "-"], { input, env });
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringContaining(message) });
    expect(existsSync(server.dataDir)).toBe(false);
  });

  test("a wrong master key", async () => {
    const server = newServer();
    const wrong = { PRIMITIVES_MASTER_KEY: "0".repeat(64) };
    const { stderr } = await runCli(server, ["restore", file], { env: wrong });
    expect(stderr).toContain("PRIMITIVES_MASTER_KEY is not the master key");
    expect(existsSync(server.dataDir)).toBe(false);
  });
});

test("a target that is in use, or holds a workspace, is left alone", async () => {
  const server = await newServer().start();
  const restore = async () => (await runCli(server, ["restore", file], { env })).stderr;
  expect(await restore()).toContain("Another server is already using");
  await server.stop();
  expect(await restore()).toContain("already holds a workspace");
  expect(await listAll((await server.start()).api, "/v1/primitives")).toEqual([]);
  expect(blobFiles(server)).toEqual([]);
});

test("after a restore that fails among its rows, a server finds nothing, and removes the blobs", async () => {
  const server = newServer();
  const input = forged('"actor_id","actor_name"', '"actor_id"             ');
  expect((await runCli(server, ["restore", "-"], { input, env })).stderr).toContain(
    "a row of audit",
  );
  expect(blobFiles(server)).toHaveLength(1);
  expect(await listAll((await server.start()).api, "/v1/groups")).toMatchObject([
    { name: "default" },
  ]);
  await expect.poll(() => blobFiles(server), PATIENTLY).toEqual([]);
});

describe("a workspace larger than any buffer", async () => {
  const large = await useServer({ env, accountKey });
  const { api } = large;
  const kv = await createPrimitive(api, "kv");
  const bucket = await createPrimitive(api, "storage");
  for (let key = 0; key < 40; key++) {
    await ok(api.put(`${kv.path}/keys/${key}`, { value: randomBytes(750_000).toString("base64") }));
  }
  const database = new Database(join(large.dataDir, "primitives.db"));
  afterAll(() => void database.close());
  const hasOpenRead = () => {
    const [{ log, checkpointed }] = database.pragma("wal_checkpoint(PASSIVE)") as any[];
    return checkpointed < log;
  };
  const spools = () => readdirSync(join(large.dataDir, "primitives.tmp"));

  test("a stalled client holds no read open, and its blobs outlast their deletion", async () => {
    for (let key = 0; key < 20; key++) {
      await ok(api.put(`${bucket.path}/objects/${key}`, randomBytes(1_000_000)));
    }
    const response = await api.open("GET", "/v1/backup");
    await once(response, "readable");
    await ok(api.delete(bucket.path));
    await expect.poll(hasOpenRead, PATIENTLY).toBe(false);
    expect(blobFiles(large)).toHaveLength(20);

    const taken = join(large.folder, "stalled.tar");
    writeFileSync(taken, await buffer(response));
    await expect.poll(() => [...blobFiles(large), ...spools()], PATIENTLY).toEqual([]);
    const restored = await restoreAndStart(newServer(), taken, env);
    expect((await restored.get(`${bucket.path}/objects/19`)).bytes).toHaveLength(1_000_000);
  });

  test("only so many run at once, and those that are dropped leave nothing behind", async () => {
    const responses = await Promise.all([1, 2, 3, 4].map(() => api.open("GET", "/v1/backup")));
    await expectError(api.get("/v1/backup"), "429 rate_limited");
    for (const response of responses) response.destroy();
    await expect.poll(spools, PATIENTLY).toEqual([]);
    for (let call = 0; call < 6; call++) {
      await expect
        .poll(async () => (await api.send("HEAD", "/v1/backup")).status, PATIENTLY)
        .toBe(200);
    }
    const { path } = await createPrimitive(api, "storage");
    await ok(api.put(`${path}/objects/a`, BLOB));
    await ok(api.delete(path));
    await expect.poll(() => [...blobFiles(large), ...spools()], PATIENTLY).toEqual([]);
  });

  test("a restore that is killed in the middle of its rows can be run again", async () => {
    const server = newServer();
    const taken = join(server.folder, "large.tar");
    await cliOutput(large, ["backup", taken]);
    await restoreUntilKilled(server, taken, env);
    const restored = await restoreAndStart(server, taken, env);
    expect((await ok(restored.get(`${kv.path}/stats`))).items).toBe(40);
  });
});

test("a damaged blob fails the backup, and no file appears", async () => {
  const server = await newServer().start();
  const { path } = await createPrimitive(server.api, "storage");
  await ok(server.api.put(`${path}/objects/a`, BLOB));
  rmSync(join(server.dataDir, "blobs", String(blobFiles(server)[0])));
  const { status, stderr } = await runCli(server, ["backup", "b.tar"]);
  expect(status).not.toBe(0);
  expect(stderr).toContain("broke off");
  expect(readdirSync(server.folder)).toEqual(["data"]);
  await expect.poll(() => server.stderr, PATIENTLY).toContain("it is missing");
});
