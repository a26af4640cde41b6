import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { TestCluster } from "@/e2e/support/cluster";
import { createGroup, createKey, createPrimitive, fork, snapshot } from "@/e2e/support/fixtures";
import { postgresProgram } from "@/e2e/support/postgres";
import type { TestServer } from "@/e2e/support/server";
import { ownServer } from "@/e2e/support/vitest";
import { MAX_SECRET_BYTES } from "@/lib/core/limits";

const randomText = () => randomBytes(18).toString("base64url");

function isIn(haystack: Buffer, text: string) {
  const bytes = Buffer.from(text);
  // Base64 has three forms, by where in a longer text the secret starts.
  const base64 = [0, 1, 2].map((skip) => bytes.subarray(skip, skip + 18).toString("base64"));
  const forms = [bytes, Buffer.from(text, "utf16le"), bytes.toString("hex"), ...base64];
  return forms.some((form) => haystack.includes(form));
}

function everyFile(folder: string) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile());
  return Buffer.concat(files.map(({ parentPath, name }) => readFileSync(join(parentPath, name))));
}

function everythingKept(server: TestServer) {
  const kept = server.members.map(({ dataDir }) => everyFile(dataDir));
  if (server instanceof TestCluster) {
    kept.push(execFileSync(postgresProgram("pg_dump"), [server.databaseUrl]));
  }
  return Buffer.concat(kept);
}

test("a secret is never in the clear in the data folder, logs, audit or errors", async () => {
  const masterKey = randomBytes(32);
  const server = await ownServer({
    env: { PRIMITIVES_MASTER_KEY: masterKey.toString("hex") },
  }).start();
  const { api } = server;
  const [secret, name] = [randomText(), randomText()];
  const group = await createGroup(api);
  const vault = await createPrimitive(api, "vault", group);
  const path = `${vault.path}/secrets/${name}`;
  const agent = await createKey(api, { group, tools: ["vault_read"] });

  const written = [await ok(api.put(path, { value: secret }))];
  const before = await snapshot(api, vault);
  written.push(await ok(api.put(path, { value: secret.repeat(2000) })));
  const copy = await fork(api, vault, { group: "default", snapshot: before });
  await ok(api.post(`${vault.path}/restore`, { snapshot: before }));
  expect((await ok(api.get(path))).value).toBe(secret);

  const refusals = [
    await api.put(path, secret),
    await api.put(path, `{"value": ${secret}}`),
    await api.put(path, `{"value": "${secret}\\x"}`),
    await api.put(path, `{"value": "${secret}`),
    await api.put(path, `{"value": "${secret}", "value": "${secret}"}`),
    await api.put(path, JSON.stringify(secret)),
    await api.put(path, { value: [secret] }),
    await api.put(path, { secret }),
    await api.put(path, { value: `${secret}\ud800` }),
    await api.put(path, { value: secret.padEnd(MAX_SECRET_BYTES + 1) }),
    await api.put(path, { value: secret, if_version: 0 }),
    await api.put(`${path}?value=${secret}`),
    await agent.api.put(path, { value: secret }),
    await agent.api.get(path),
  ];
  for (const { status } of refusals) expect(String(status)).toMatch(/^4/);
  const lists = ["/v1/audit", `${vault.path}/secrets`, `${vault.path}/versions/${name}`];
  const listed = await Promise.all(lists.map((list) => listAll(api, list)));

  // A kill leaves the write-ahead log and any temporary files as they were.
  await server.stop("SIGKILL");
  const places = {
    folder: everythingKept(server),
    lists: Buffer.from(JSON.stringify([written, listed])),
    errors: Buffer.concat(refusals.map(({ bytes }) => bytes)),
    logs: Buffer.from(server.members.map(({ stdout, stderr }) => stdout + stderr).join()),
  };
  const placesWith = (text: string) =>
    Object.entries(places).flatMap(([place, bytes]) => (isIn(bytes, text) ? [place] : []));
  expect(placesWith(name)).toEqual(expect.arrayContaining(["folder", "lists", "errors"]));
  expect(placesWith(secret)).toEqual([]);
  expect(placesWith(masterKey.toString("hex"))).toEqual([]);
  expect(places.folder.includes(masterKey)).toBe(false);

  await server.start();
  expect((await ok(server.api.get(`${copy.path}/secrets/${name}`))).value).toBe(secret);
});
