import { randomBytes } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { beginUpload, blobsOf, download, sha256, tarOf, tempFilesOf } from "@/e2e/support/content";
import { createPrimitive, fork, snapshot } from "@/e2e/support/fixtures";
import type { TestServer } from "@/e2e/support/server";
import { expectError, ownServer, PATIENTLY } from "@/e2e/support/vitest";
import { MIB } from "@/lib/core/limits";

const large = () => randomBytes(100_000);

/** Waits until the blobs on disk are exactly these, and no temporary file is left. */
async function expectOnly(server: TestServer, ...contents: Buffer[]) {
  await expect
    .poll(() => [Object.keys(blobsOf(server)).sort(), tempFilesOf(server)], PATIENTLY)
    .toEqual([contents.map(sha256).sort(), []]);
}

test.each([
  ["fs", "files"],
  ["storage", "objects"],
])("%s: a blob lasts as long as anything shows it, and no longer", async (type, noun) => {
  const server = await ownServer().start();
  const { api } = server;
  const [shared, old, current, sourceOnly] = [large(), large(), large(), large()];
  const put = ({ path }, name, bytes) => ok(api.put(`${path}/${noun}/${name}`, bytes));
  const hashOf = async ({ path }, name) => sha256(await download(api, `${path}/${noun}/${name}`));

  const source = await createPrimitive(api, type);
  for (const bytes of [large(), "small", large(), old]) await put(source, "changing", bytes);
  for (const name of ["shared", "twin"]) await put(source, name, shared);
  const copy = await fork(api, source);
  await snapshot(api, copy, "before");
  await put(copy, "changing", current);
  await put(source, "own", sourceOnly);
  await ok(api.delete(`${copy.path}/${noun}/twin`));
  await expectOnly(server, shared, old, current, sourceOnly);

  await ok(api.delete(source.path));
  await expectOnly(server, shared, old, current);
  const past = await fork(api, copy, { snapshot: "before" });
  expect(await hashOf(copy, "shared")).toBe(sha256(shared));
  expect(await hashOf(copy, "changing")).toBe(sha256(current));
  expect(await hashOf(past, "changing")).toBe(sha256(old));

  await ok(api.delete(past.path));
  await ok(api.delete(`${copy.path}/snapshots/before`));
  await expectOnly(server, shared, current);
  await ok(api.delete(copy.path));
  await expectOnly(server);
});

test("refused, dropped and killed uploads leave nothing behind", async () => {
  const server = await ownServer().start();
  const { path } = await createPrimitive(server.api, "fs");
  const kept = large();
  await ok(server.api.put(`${path}/files/a`, kept));
  await expectError(
    server.api.put(`${path}/files/a?if_version=0`, large()),
    "412 precondition_failed",
  );
  await expectOnly(server, kept);

  const first = large();
  const archive = await tarOf([
    { name: "a", content: first },
    { name: "b", content: randomBytes(4 * MIB) },
  ]);
  async function uploadPartly() {
    const uploads = ["files/a", "archive"].map((url) => beginUpload(server.api, `${path}/${url}`));
    for (const { body } of uploads) body.write(archive.subarray(0, 3 * MIB));
    await expect.poll(() => tempFilesOf(server).length, PATIENTLY).toBe(2);
    await expect.poll(() => blobsOf(server), PATIENTLY).toHaveProperty(sha256(first));
    return uploads;
  }
  for (const { body } of await uploadPartly()) body.destroy();
  await expectOnly(server, kept);
  expect(server.stderr).not.toContain("request failed");

  await uploadPartly();
  await server.restart("SIGKILL");
  await expectOnly(server, kept);
  expect(sha256(await download(server.api, `${path}/files/a`))).toBe(sha256(kept));
});

test("a download outlives its file, and an abandoned one lets go of it", async () => {
  const server = await ownServer().start();
  const { api } = server;
  const { path } = await createPrimitive(api, "fs");
  const bytes = randomBytes(40 * MIB);
  await ok(api.put(`${path}/files/a`, bytes));
  await ok(api.put(`${path}/files/b`, large()));
  await ok(api.send("HEAD", `${path}/files/a?lines=1-`));
  await ok(api.post(`${path}/grep`, { pattern: "." }));
  const slow = await api.open("GET", `${path}/files/a`);
  for (const name of "ab") await ok(api.delete(`${path}/files/${name}`));
  await expectOnly(server, bytes);
  expect(sha256(await buffer(slow))).toBe(sha256(bytes));
  await expectOnly(server);

  await ok(api.put(`${path}/files/a`, bytes));
  const small = Array.from({ length: 400 }, (_, name) => ({
    name: `${name}`,
    content: randomBytes(60_000),
  }));
  await ok(api.put(`${path}/archive?dir=small`, await tarOf(small)));
  for (const url of ["files/a", "files/a?lines=2-", "archive", "archive?dir=small"]) {
    (await api.open("GET", `${path}/${url}`)).destroy();
  }
  await ok(api.delete(path));
  await expectOnly(server);
});

test("content that is deleted and stored again while clean-up runs is never lost", async () => {
  const server = await ownServer().start();
  const { api } = server;
  const { path } = await createPrimitive(api, "storage");
  const contents = Array.from({ length: 6 }, large);
  await Promise.all(
    contents.map(async (bytes, index) => {
      const url = `${path}/objects/${index}`;
      for (let round = 0; round < 60; round++) {
        await ok(api.delete(url));
        await ok(api.put(url, bytes));
        expect(sha256(await download(api, url))).toBe(sha256(bytes));
      }
    }),
  );
  await expectOnly(server, ...contents);
});
