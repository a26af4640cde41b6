// A real package of thousands of files, checked against GNU tar, grep and diff.
import { join } from "node:path";
import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { blobsOf } from "@/e2e/support/content";
import { Files } from "@/e2e/support/files";
import { fork } from "@/e2e/support/fixtures";
import { ROOT } from "@/e2e/support/server";
import { curl, shellLines } from "@/e2e/support/shell";
import { ownServer } from "@/e2e/support/vitest";
import { MAX_GREP_TEXT_CHARS } from "@/lib/core/limits";

const TREE = join(ROOT, "node_modules/next");

test("Next.js goes in as an archive, is searched, forked and edited, and comes out", async () => {
  const server = await ownServer().start();
  const { api, folder } = server;
  const shell = (script: string) => shellLines(script, TREE);

  const source = await Files.create(api);
  const [answer] = await shell(
    `tar -c --hard-dereference . | ${curl(api, `${source.path}/archive`)} -T -`,
  );
  const count = (await shell("find . -type f")).length;
  expect(JSON.parse(answer!)).toEqual({ files: count, skipped: [] });

  const pattern = "function use(Router|SearchParams)\\(|^# ";
  const found = await source.grep({ pattern, limit: 1000 });
  const expected = await shell(`grep -rnIE '${pattern}' *`);
  const place = (match: string) => match.split(":", 2).join(":");
  expect(expected.length).toBeGreaterThan(50);
  expect(found.map(place).sort()).toEqual(expected.map(place).sort());
  const short = expected.filter((match) => match.length <= MAX_GREP_TEXT_CHARS);
  expect(found).toEqual(expect.arrayContaining(short));

  const blobs = blobsOf(server);
  const copy = new Files(api, await fork(api, source.primitive));
  expect(blobsOf(server)).toEqual(blobs);
  await ok(
    copy.post("edit", { path: "package.json", old: '"name": "next"', new: '"name": "ours"' }),
  );

  await Promise.all(
    Object.entries({ source, copy }).map(([name, { path }]) =>
      shell(
        `mkdir ${folder}/${name}; ${curl(api, `${path}/archive`)} | tar -xzC ${folder}/${name}`,
      ),
    ),
  );
  expect(await shell(`diff -r . ${folder}/source`)).toEqual([]);
  const changes = await shell(`diff -r . ${folder}/copy | grep -v '^[0-9-]' || true`);
  expect(changes).toEqual([
    `diff -r ./package.json ${folder}/copy/package.json`,
    '<   "name": "next",',
    '>   "name": "ours",',
  ]);
}, 600_000);
