import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cliOutput, runCli } from "@/e2e/support/cli";
import { ok } from "@/e2e/support/client";
import { ownServer, PATIENTLY } from "@/e2e/support/vitest";

test("a running server takes in a recovered key, and records it", async () => {
  const server = await ownServer().start();
  const key = await cliOutput(server, ["keys", "recover", "--data", server.dataDir], {
    env: { PRIMITIVES_API_KEY: "" },
  });
  const owner = server.api.as(key);
  await expect
    .poll(async () => (await owner.get("/v1/me")).body, PATIENTLY)
    .toMatchObject({ name: "recovered", group: null });
  expect((await ok(owner.get("/v1/audit?action=api_key.recover"))).data).toHaveLength(1);
});

test("with no server, the key works from the next start, and its secret is never on disk", async () => {
  const server = await ownServer().start();
  await server.stop("SIGKILL");
  expect(await runCli(server, ["list"])).toMatchObject({
    status: 6,
    stderr: expect.stringContaining("primitives serve"),
  });
  const { key, active } = JSON.parse(
    await cliOutput(server, ["keys", "recover", "--json"], {
      env: { PRIMITIVES_DATA_DIR: server.dataDir },
    }),
  );
  expect(active).toBe(false);
  const requests = () => readdirSync(server.dataDir).filter((name) => name.includes("key-request"));
  expect(readFileSync(join(server.dataDir, requests()[0]), "utf8")).not.toContain(key);
  await server.start();
  await ok(server.api.as(key).get("/v1/api-keys"));
  expect(requests()).toEqual([]);
});

test("a folder that holds no data is left alone", async () => {
  const server = ownServer();
  expect(await runCli(server, ["keys", "recover", "--data", "."])).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("is not a data folder"),
  });
  expect(readdirSync(server.folder)).toEqual([]);
});
