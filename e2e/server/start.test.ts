import { execSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { createKey, createPrimitive } from "@/e2e/support/fixtures";
import { requireProgram } from "@/e2e/support/packages";
import { expectError, ownServer } from "@/e2e/support/vitest";

test("the first start prints a key, once, in a curl command that works", async () => {
  requireProgram("curl");
  const server = await ownServer({ env: { PRIMITIVES_ACCOUNT_KEY: undefined } }).start();
  await ok(server.api.as().get("/healthz"));
  const command = /curl (?:.*\\\n)*.*/.exec(server.stdout)![0];
  const key = /Bearer ([\w-]+)/.exec(command)![1]!;
  const env = { ...process.env, no_proxy: "127.0.0.1" };
  const printed = execSync(command, { env, encoding: "utf8", stdio: "pipe" });
  expect(JSON.parse(printed)).not.toHaveProperty("error");
  expect(server.stderr).not.toContain(key);

  await server.restart();
  expect((await ok(server.api.as(key).get("/v1/me"))).group).toBeNull();
  expect((await ok(server.api.as(key).get("/v1/api-keys"))).data).toHaveLength(1);
  expect(server.stdout).not.toContain(key);
});

test("PRIMITIVES_ACCOUNT_KEY works only while it is set", async () => {
  const server = await ownServer().start();
  await ok(server.api.get("/v1/me"));
  await server.stop();
  const other = "k".repeat(24);
  await server.start({ PRIMITIVES_ACCOUNT_KEY: other });
  await ok(server.api.as(other).get("/v1/me"));
  await expectError(server.api.get("/v1/me"), "401 unauthorized");
});

test.each([
  ["PRIMITIVES_ACCOUNT_KEY", "k".repeat(23)],
  ["PRIMITIVES_MASTER_KEY", "a".repeat(63)],
  ["PRIMITIVES_MASTER_KEY", "z".repeat(64)],
  ["PORT", "eighty"],
])("a bad %s is named, with no stack trace", async (name, value) => {
  const server = ownServer({ env: { [name]: value } });
  await expect(server.start()).rejects.toThrow(new RegExp(`status [1-9].*${name}`, "s"));
  expect(server.stderr).not.toMatch(/\n\s+at /);
});

test("a port in use is named", async () => {
  const { port } = new URL((await ownServer().start()).url);
  await expect(ownServer().start({ PORT: port })).rejects.toThrow(port);
});

test("a wrong or missing master key refuses to start, and does no harm", async () => {
  const server = await ownServer({ env: { PRIMITIVES_MASTER_KEY: "a".repeat(64) } }).start();
  const { path } = await createPrimitive(server.api, "kv");
  await server.stop();
  for (const key of ["b".repeat(64), undefined]) {
    await expect(server.start({ PRIMITIVES_MASTER_KEY: key })).rejects.toThrow(/master.key/i);
  }
  await server.start();
  await ok(server.api.get(path));
});

test("data of a newer format refuses to start", async () => {
  const server = await ownServer().start();
  await server.stop();
  new Database(join(server.dataDir, "primitives.db"))
    .exec("INSERT INTO __drizzle_migrations (hash, created_at) VALUES ('later', 9e12)")
    .close();
  await expect(server.start()).rejects.toThrow("newer format");
});

test("a second server on a folder is refused, but a killed one blocks nothing", async () => {
  const first = await ownServer().start();
  const { path } = await createPrimitive(first.api, "kv");
  const second = ownServer({ env: { PRIMITIVES_DATA_DIR: first.dataDir } });
  await expect(second.start()).rejects.toThrow(first.dataDir);
  await ok(first.api.put(`${path}/keys/a`, { value: 1 }));
  await first.stop("SIGKILL");
  await second.start();
  await ok(second.api.get(`${path}/keys/a`));
});

test("the data folder is private, and neither it nor the output holds a secret", async () => {
  const masterKey = "c0ffee00".repeat(8);
  const server = await ownServer({ env: { PRIMITIVES_MASTER_KEY: masterKey } }).start();
  const { api, dataDir } = server;
  const { path, group } = await createPrimitive(api, "kv");
  const agent = await createKey(api, { group });
  await ok(agent.api.put(`${path}/keys/a`, { value: "private-value" }));
  await agent.api.put(`${path}/keys/a`, '{"value": private-value');
  await api.as("mistyped-secret").get("/v1/me");
  const session = await api.as().post("/v1/session", { key: agent.key }, { origin: api.url });
  const cookie = /=([^;]+)/.exec(session.headers["set-cookie"]![0]!)![1]!;
  await server.stop();

  expect(statSync(dataDir).mode & 0o777).toBe(0o700);
  const output = server.stdout + server.stderr;
  const stored = readdirSync(dataDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"))
    .join();
  expect(stored.includes("private-value")).toBe(true);
  expect(output).not.toContain("private-value");
  for (const secret of [server.accountKey, agent.key, masterKey, cookie, "mistyped-secret"]) {
    expect(output).not.toContain(secret);
    expect(stored.includes(secret), secret).toBe(false);
  }
  for (const line of server.stderr.trim().split("\n"))
    expect(JSON.parse(line)).toHaveProperty("msg");
});
