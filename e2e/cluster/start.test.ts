import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { sharedSettings } from "@/e2e/support/cluster";
import { download, sha256 } from "@/e2e/support/content";
import { freePort } from "@/e2e/support/daemon";
import { createPrimitive } from "@/e2e/support/fixtures";
import { newBlobUrl } from "@/e2e/support/s3";
import { type ServerOptions, TestServer } from "@/e2e/support/server";
import { TEST_POSTGRES_URL, TEST_S3_ENDPOINT } from "@/e2e/support/shared-services";

const accountKey = randomBytes(20).toString("hex");

function member(env: ServerOptions["env"]) {
  const server = new TestServer({ env, accountKey });
  onTestFinished(() => server.dispose());
  return server;
}

test("servers that start at once on an empty database make one workspace and one key", async () => {
  const env = { ...(await sharedSettings()), PRIMITIVES_ACCOUNT_KEY: undefined };
  const servers = await Promise.all([1, 2, 3].map(() => member(env).start()));
  const keys = servers.flatMap(({ stdout }) => /\bprim_[\w-]+/.exec(stdout) ?? []);
  expect(keys).toHaveLength(1);
  for (const { api } of servers) {
    expect(await listAll(api.as(keys[0]), "/v1/groups")).toMatchObject([{ name: "default" }]);
  }
});

test("a missing or different shared setting stops a server, and harms nothing", async () => {
  const env = await sharedSettings();
  const { api } = await member(env).start();
  const closed = `127.0.0.1:${await freePort()}`;
  const { PRIMITIVES_DATABASE_URL: otherDatabase } = await sharedSettings();
  const mistakes: [ServerOptions["env"], RegExp][] = [
    [{ PRIMITIVES_MASTER_KEY: undefined }, /PRIMITIVES_MASTER_KEY/],
    [{ PRIMITIVES_MASTER_KEY: "0".repeat(64) }, /master key is not the one/],
    [{ PRIMITIVES_BLOB_URL: undefined }, /PRIMITIVES_BLOB_URL/],
    [{ PRIMITIVES_BLOB_URL: newBlobUrl(TEST_S3_ENDPOINT) }, /blobs are not in s3:/],
    [{ PRIMITIVES_BLOB_URL: newBlobUrl(`http://${closed}`) }, /Cannot keep blobs.*ECONNREFUSED/],
    [{ PRIMITIVES_DATABASE_URL: otherDatabase }, /another workspace's blobs/],
    [{ PRIMITIVES_DATABASE_URL: new URL("absent", TEST_POSTGRES_URL).href }, /"absent"/],
    [{ PRIMITIVES_DATABASE_URL: `postgres://me:hush@${closed}/db` }, /PostgreSQL/],
  ];
  for (const [change, message] of mistakes) {
    const server = member({ ...env, ...change });
    await expect(server.start()).rejects.toThrow("status 1");
    expect(server.stderr).toMatch(message);
    expect(server.stderr).not.toMatch(/hush|S3RVER|^\s+at /m);
  }
  await ok(api.get("/v1/me"));
});

test("a server with an empty disk serves all that another stored in a shared folder", async () => {
  const share = member({}).folder;
  const env = { ...(await sharedSettings()), PRIMITIVES_BLOB_URL: `file://${join(share, "a b")}` };
  const first = await member(env).start();
  const { path } = await createPrimitive(first.api, "storage");
  const bytes = randomBytes(100_000);
  await ok(first.api.put(`${path}/objects/a`, bytes));
  await first.dispose();
  const { api } = await member(env).start();
  expect(sha256(await download(api, `${path}/objects/a`))).toBe(sha256(bytes));
});
