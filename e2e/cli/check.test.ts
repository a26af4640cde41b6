import { hash } from "node:crypto";
import { appendFileSync, cpSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { cliOutput, runCli } from "@/e2e/support/cli";
import { ok } from "@/e2e/support/client";
import { uniqueName } from "@/e2e/support/fixtures";
import { ownServer, useServer } from "@/e2e/support/vitest";
import { PRIMITIVE_TYPES } from "@/lib/core/tools";
import { check } from "@/lib/server/maintenance";
import { BLOB, fillWorkspace, WRITES } from "./workspace";

const server = await useServer();
await fillWorkspace(server.api);
await server.stop();

type Damage = (folder: string) => void;

function damagedCopy(damage: Damage): string {
  const folder = join(server.folder, uniqueName("copy"));
  cpSync(server.dataDir, folder, { recursive: true, filter: (file) => !file.endsWith("-reserve") });
  damage(folder);
  return folder;
}

async function faultsAfter(damage: Damage, isDeep = false): Promise<string> {
  const { faults } = await check(damagedCopy(damage), isDeep);
  return faults.map((fault) => `${fault}\n`).join("");
}

function running(sql: string): Damage {
  return (folder) => {
    const database = new Database(join(folder, "primitives.db"));
    database.unsafeMode().exec(`PRAGMA foreign_keys = OFF; ${sql}`).close();
  };
}

const lineOf = (name: string) => `(select line from primitives where name = '${name}')`;
const recordsOf = (name: string, keys: string) => `line = ${lineOf(name)} and key glob '${keys}'`;
const erase = (name: string, keys: string) =>
  `update records set meta = null where ${recordsOf(name, keys)}`;
const setField = (name: string, keys: string, path: string, value: number | string) =>
  `update records set meta = json_set(meta, '$${path}', ${value}) where ${recordsOf(name, keys)}`;
const plant = (name: string, key: string, meta = "") =>
  `insert into records (line, key, epoch, meta) values (${lineOf(name)}, '${key}', 0, '${meta}')`;

test("a sound store passes, and is left as it was", async () => {
  const read = () => hash("sha256", readFileSync(join(server.dataDir, "primitives.db")));
  const before = read();
  const args = ["check", "--data", server.dataDir, "--deep", "--json"];
  expect(JSON.parse(await cliOutput(server, args))).toEqual({
    faults: [],
    checked: { primitives: 14, states: 37, blobs: 1 },
  });
  expect(read()).toBe(before);
});

test("a fault is printed, and fails the command", async () => {
  const folder = damagedCopy(running("update groups set primitives = 3 where name = 'agent'"));
  expect(await runCli(server, ["check", "--data", folder])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^group agent counts 3 primitives, but has 14\nFaults: 1\./),
  });
});

test.each([
  ["update groups set primitives = 3", "group agent counts 3 primitives, but has 14"],
  ["update groups set size_bytes = 5", "group agent counts 5 bytes"],
  ["update lines set row_count = 999", "counts 999 rows"],
  ["update records set line = 999 where rowid = 1", "line 999 is gone, but still has rows"],
  ["update records set epoch = 999 where rowid = 1", "has rows from after its epoch"],
  [`update lines set is_head = 0 where id = ${lineOf("kv")}`, "which is gone or closed"],
  [`update branches set line = ${lineOf("db")}`, "is written to by 2"],
  ["delete from branches", "belongs to no primitive or branch"],
  ["insert into lines (epoch, held_epoch, is_head) values (0, 0, 0)", "is held by nothing"],
  ["update lines set parent = id where parent is not null", "which is not older"],
  ["update pins set line = 999", "holds line 999, which is gone"],
  ["update lines set held_epoch = -1", "which writes can still change"],
  ["delete from pins where id in (select pin from snapshots)", /snapshot .* has no lasting pin/],
  ["delete from pins where id in (select pin from fork_bases)", /fork .* has no lasting pin/],
  ["delete from pins where id in (select pin from undo_points)", "its undo point has no pin"],
  ["delete from snapshots", "never expires, but belongs to no snapshot or fork"],
  ["delete from checkpoints", /belongs to checkpoint \w+, which is gone/],
  ["update fork_bases set source = 'gone'", "one of the two is gone"],
  ["update undo_points set primitive = 'gone'", "is gone, but still has an undo point"],
  ["delete from group_keys", "lacks its key or its group's"],
  ["delete from api_keys", "a row of grants refers to one of api_keys that is gone"],
  ["update primitives set size_bytes = 1", /kv agent\/kv \(\w+\): listed size: found 1, expected/],
  ["update branches set size_bytes = 1", "branch trial: listed size: found 1"],
  ["update primitives set due_at = null", "its next sweep is listed at null"],
  ["update primitives set version = 1", "has a version that is yet to be given out"],
  [erase("kv", "isecond"), "items: found 7, expected 8"],
  [setField("kv", "#", "[1]", 1), /bytes: found \d+, expected 1\n/],
  [setField("kv", "#", "[2]", "null"), '"first-timed" expires before the next sweep'],
  [erase("kv", "x*"), '"first-timed" is missing from the expiry index'],
  [plant("kv", "x00000000001ghost"), "entries of the expiry index: found 4, expected 3"],
  [plant("kv", "ibroken", "["), /kv agent\/kv \(\w+\): cannot be read/],
  [
    `update records set bytes = x'00' where ${recordsOf("fs", "isrc/*")}`,
    "does not match its size",
  ],
  [plant("fs", "isrc", '[1,1,1,null,0,{"size":0}]'), '"src" is both a file and a directory'],
  ["update records set blob_hash = null", 'nothing keeps the blob of "large.bin"'],
  [erase("vault", "v*"), 'version 1 of "token" is missing'],
  [erase("memory", "d*"), "is missing from the index of contents"],
  [erase("memory", "v*"), "has lost its vector"],
  [erase("queue", "jwork/ready/*"), "queue work: jobs in the ready index: found 0, expected 4"],
  [erase("queue", "jfailing/job/*"), /the dead index has job \w+, which is gone/],
  [setField("queue", "jwork/job/*", "[3]", 9), "which is gone or belongs elsewhere"],
  [erase("queue", "jwork/body/*"), "is missing or has the wrong size"],
  [erase("queue", "jwork/dedup/*"), "is missing from the index of dedup keys"],
  [erase("db", "p*2"), /db agent\/db \(\w+\): cannot be read: pages 1 to \d+ are incomplete/],
  [erase("db", "s*"), "extents of pages: found 0, expected 1"],
  [
    `PRAGMA writable_schema = ON; update sqlite_schema
     set sql = replace(sql, 'epoch > 0', 'epoch >= 0') where name = 'records_by_epoch'`,
    "missing from index records_by_epoch",
  ],
])("%s", async (sql, fault) => {
  expect(await faultsAfter(running(sql))).toMatch(fault);
});

test("--deep finds what only a snapshot sees", async () => {
  const damage = running(`${erase("storage", "#")} and epoch = 0`);
  expect(await faultsAfter(damage)).not.toContain("snapshot");
  expect(await faultsAfter(damage, true)).toMatch(/, snapshot \w+: items: found 1, expected 0/);
});

test.each<[string, (file: string) => void]>([
  ["it is missing", (file) => rmSync(file)],
  ["it has 100 bytes instead of 70000", (file) => truncateSync(file, 100)],
  ["it has 70001 bytes instead of 70000", (file) => appendFileSync(file, "x")],
  ["its bytes do not match its hash", (file) => writeFileSync(file, "x", { flag: "r+" })],
])("a blob: %s", async (fault, damage) => {
  const name = hash("sha256", BLOB);
  const faults = await faultsAfter((folder) =>
    damage(join(folder, "blobs", name.slice(0, 2), name)),
  );
  expect(faults).toContain(`blob ${name} of "large.bin": ${fault}`);
});

test("a file that is cut short, and a folder with no store", async () => {
  const faults = await faultsAfter((folder) => truncateSync(join(folder, "primitives.db"), 8192));
  expect(faults).toContain("the database: cannot be read");
  expect(await runCli(server, ["check", "--data", "."])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("is not a data folder"),
  });
});

test("it passes beside a server under load, and after that server is killed", async () => {
  const busy = await ownServer().start();
  const sample = await fillWorkspace(busy.api);
  const verdict = () => cliOutput(busy, ["check", "--data", busy.dataDir, "--deep"]);
  let isRunning = true;
  const load = PRIMITIVE_TYPES.map(async (type) => {
    const { path } = sample[type];
    for (let round = 0; isRunning; round++) {
      await WRITES[type](busy.api, path, `round${round}`);
      if (type === "fs") await ok(busy.api.put(`${path}/files/big`, `${round}${BLOB}`));
      if (round % 20 === 19) await ok(busy.api.post(`${path}/restore`, { snapshot: "early" }));
    }
  });
  const ended = Promise.allSettled(load);
  for (let run = 0; run < 3; run++) expect(await verdict()).toContain("No faults");
  const failure = await Promise.race([...load, "none"]);
  await busy.stop("SIGKILL");
  isRunning = false;
  await ended;
  expect(failure).toBe("none");
  expect(await verdict()).toContain("No faults");
});
