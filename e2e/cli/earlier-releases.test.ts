// Each folder in e2e/fixture holds a data folder and a backup, as one release wrote them.
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cliOutput } from "@/e2e/support/cli";
import { ok } from "@/e2e/support/client";
import { ROOT, type TestServer } from "@/e2e/support/server";
import { ownServer } from "@/e2e/support/vitest";
import { version } from "@/package.json";
import { expectUsable } from "./backups";
import { readWorkspace } from "./workspace";

const FIXTURES = join(ROOT, "e2e/fixture");
const releases = readdirSync(FIXTURES).filter((name) => /^\d/.test(name));

test("this release has its fixture", () => {
  expect(releases).toContain(version);
});

describe.each(releases)("what %s wrote", (release) => {
  const folder = join(FIXTURES, release);
  const { madeAt, accountKey, sample, contents } = JSON.parse(
    readFileSync(join(folder, "expected.json"), "utf8"),
  );

  /** A server with these members of the saved data folder, or all, and a clock set back to then. */
  function serverWith(...members: string[]): TestServer {
    const clock = `const real=Date.now,shift=${madeAt}-real();Date.now=()=>real()+shift`;
    const env = { NODE_OPTIONS: `--import data:text/javascript,${encodeURIComponent(clock)}` };
    const server = ownServer({ accountKey, env });
    mkdirSync(server.dataDir);
    execFileSync("tar", ["xzf", join(folder, "data.tar.gz"), "-C", server.dataDir, ...members]);
    return server;
  }

  async function expectWhole(server: TestServer): Promise<void> {
    const { api } = await server.start();
    // Later releases may add fields to their answers.
    expect(await readWorkspace(api)).toMatchObject(contents);
    expect((await ok(api.get("/v1/audit?action=primitive.fork"))).data).toHaveLength(7);
    await expectUsable(api, sample);
    await ok(api.post(`${sample.kv.path}/restore/undo`));
    await cliOutput(server, ["check", "--deep", "--data", server.dataDir]);
  }

  test("its data folder opens whole", () => expectWhole(serverWith()));

  test("its backup restores whole", async () => {
    const server = serverWith("master.key");
    await cliOutput(server, ["restore", join(folder, "backup.tar"), "--data", server.dataDir]);
    await expectWhole(server);
  });
});
