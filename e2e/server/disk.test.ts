import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type Client, listAll, ok } from "@/e2e/support/client";
import { createPrimitive, fork, snapshot } from "@/e2e/support/fixtures";
import { expectError, ownServer, PATIENTLY } from "@/e2e/support/vitest";

const MIB = 2 ** 20;
const canMount = spawnSync("unshare", ["-rm", "true"]).status === 0;

function writeBatch(api: Client, path: string, batch: number, keys: number) {
  const items = Array.from({ length: keys }, (_, index) => ({
    key: `${batch}/${index}`,
    value: randomBytes(5000).toString("hex"),
  }));
  return api.post(`${path}/mset`, { items });
}

/** A server on a 24 MiB disk that only it has mounted, written to until the disk is full. */
async function fullServer() {
  const mount = 'disk=$(dirname "$PRIMITIVES_DATA_DIR"); mount -t tmpfs -o size=24m none "$disk"';
  const wrapper = ["unshare", "-rm", "sh", "-ec", `${mount}; exec "$@"`, "sh"];
  const server = await ownServer({ wrapper }).start();
  const { api } = server;
  const ballast = `/proc/${server.pid}/root${server.folder}/ballast`;
  writeFileSync(ballast, Buffer.alloc(12 * MIB));
  const { path } = await createPrimitive(api, "kv");

  // Four at a time, so that a failed commit holds several callers' writes.
  const written: string[] = [];
  let refusals = 0;
  for (let round = 0; refusals < 8; round++) {
    expect(round).toBeLessThan(200);
    const batches = [0, 1, 2, 3].map((index) => writeBatch(api, path, round * 4 + index, 10));
    for (const answer of await Promise.all(batches)) {
      if (answer.status === 200) written.push(...answer.body.data.map(({ key }) => key));
      else await expectError(answer, "507 storage_full").then(() => refusals++);
    }
  }
  expect(() => appendFileSync(ballast, Buffer.alloc(12 * MIB))).toThrow("ENOSPC");
  return { api, path, ballast, written };
}

test.runIf(canMount)("a full disk is 507, reads go on, and writes resume with room", async () => {
  const { api, path, ballast, written } = await fullServer();
  const keys = async () => (await listAll(api, `${path}/keys?values=1`)).map(({ key }) => key);
  expect(written.length).toBeGreaterThan(0);
  expect(await keys()).toEqual(written.sort());
  expect((await ok(api.get(`${path}/stats`))).items).toBe(written.length);
  for (const url of ["/healthz", "/v1/usage", "/v1/audit"]) await ok(api.get(url));
  expect((await ok(api.get(`${path}/keys/${written[0]}`))).key).toBe(written[0]);

  rmSync(ballast);
  await ok(writeBatch(api, path, -1, 10));
  expect(await keys()).toHaveLength(written.length + 10);
});

test("deleting data gives the disk space back, once nothing else needs it", async () => {
  const { api, dataDir } = await ownServer().start();
  const used = () =>
    readdirSync(dataDir, { recursive: true, encoding: "utf8" })
      .map((file) => statSync(join(dataDir, file), { throwIfNoEntry: false })?.size ?? 0)
      .reduce((sum, size) => sum + size);
  const [kept, dropped] = [await createPrimitive(api, "kv"), await createPrimitive(api, "kv")];
  for (let batch = 0; batch < 20; batch++) {
    await ok(writeBatch(api, kept.path, batch, 100));
    await ok(writeBatch(api, dropped.path, batch, 100));
  }
  const id = await snapshot(api, kept);
  const copy = await fork(api, dropped);
  expect(used()).toBeGreaterThan(35 * MIB);

  for (const digit of "0123456789") await ok(api.delete(`${kept.path}/keys?prefix=${digit}`));
  for (const url of [`${kept.path}/snapshots/${id}`, dropped.path, copy.path]) {
    await ok(api.delete(url), 204);
  }
  await expect.poll(used, PATIENTLY).toBeLessThan(12 * MIB);
});
