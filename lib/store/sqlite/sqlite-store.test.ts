import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test, vi } from "vitest";
import { isDiskFull } from "@/lib/store/disk-full";
import { groupCell, insertGroup, selectGroups } from "@/lib/store/queries/groups";
import { insertRecord } from "@/lib/store/queries/records";
import { query } from "@/lib/store/query";
import type { Writer } from "@/lib/store/store";
import { withTempStore } from "@/lib/testing/temp-store";
import { SqliteStore } from "./sqlite-store";
import { WriteAheadLog } from "./write-ahead-log";

const group = (name) => ({
  name,
  created_at: 0,
  primitives: 0,
  size_bytes: 0,
  max_bytes: null,
  checkpoint_every_ms: null,
  checkpoint_keep: null,
  next_checkpoint_at: null,
});
const listAll = (tx) => selectGroups(tx, { limit: 100 });

async function grow(tx: Writer, bytes: number) {
  const row = (await tx.load(groupCell, "a"))!;
  tx.stage(groupCell, "a", { ...row, size_bytes: row.size_bytes + bytes });
}

test("a write that fails leaves nothing, and takes nothing from those that share its commit", () =>
  withTempStore(async (store) => {
    await store.write((tx) => tx.run(insertGroup, group("a")));
    const called: string[] = [];
    const outcomes = await Promise.allSettled([
      store.write((tx) => grow(tx, 1)),
      store.write(async (tx) => {
        await grow(tx, 10);
        await tx.run(insertGroup, group("b"));
        expect(await listAll(tx)).toMatchObject([{ size_bytes: 11 }, { name: "b" }]);
        tx.afterCommit(() => called.push("failed"));
        throw new Error("no");
      }),
      store.write(async (tx) => {
        await grow(tx, 100);
        tx.afterCommit(() => called.push("kept"));
      }),
    ]);
    expect(outcomes).toMatchObject([{}, { reason: { message: "no" } }, { status: "fulfilled" }]);
    expect(await store.read(listAll)).toMatchObject([{ name: "a", size_bytes: 101 }]);
    expect(called).toEqual(["kept"]);
  }));

test("a read keeps one view across a commit, and the next read sees the commit", () =>
  withTempStore(async (store) => {
    await store.read(async (tx) => {
      expect(await listAll(tx)).toEqual([]);
      await store.write((writer) => writer.run(insertGroup, group("a")));
      await setImmediate();
      expect(await listAll(tx)).toEqual([]);
      expect(await store.read(listAll)).toHaveLength(1);
    });
  }));

test("reads keep cells across commits, yet see each change and nothing of a failed write", () =>
  withTempStore(async (store) => {
    const load = vi.fn(groupCell.load);
    const cell = { ...groupCell, outlivesCommits: true as const, load };
    const size = (tx) => tx.load(cell, "a").then((row) => row?.size_bytes);
    expect(await store.read(size)).toBeUndefined();
    await store.write((tx) => tx.run(insertGroup, group("a")));
    expect(await store.read(size)).toBe(0);

    load.mockClear();
    await Promise.allSettled([
      store.write((tx) => grow(tx, 1)),
      store.write((tx) => grow(tx, 10).then(() => Promise.reject(new Error("no")))),
    ]);
    expect(await store.read(size)).toBe(1);
    expect(load).not.toHaveBeenCalled();

    await store.read(async (tx) => {
      await store.write((writer) => grow(writer, 100));
      expect([await size(tx), await store.read(size)]).toEqual([1, 101]);
    });
  }));

test("a write is neither answered nor seen until the log is synced", () =>
  withTempStore(async (store) => {
    const { sync } = WriteAheadLog.prototype;
    let isAnswered = false;
    const duringSync: unknown[] = [];
    vi.spyOn(WriteAheadLog.prototype, "sync").mockImplementationOnce(async function (
      this: WriteAheadLog,
    ) {
      await setImmediate();
      duringSync.push(isAnswered, await store.read(listAll));
      return sync.call(this);
    });
    await store.write((tx) => tx.run(insertGroup, group("a")));
    isAnswered = true;
    expect(duringSync).toEqual([false, []]);
    expect(await store.read(listAll)).toHaveLength(1);
  }));

test.each([
  ["its worker", "dist", false],
  ["a worker that cannot start", "nowhere", true],
])("the log stays small under steady writes and reads, with %s", async (_, workers, warns) => {
  const folder = mkdtempSync(join(tmpdir(), "primitives-"));
  const warn = vi.fn();
  const store = new SqliteStore(folder, "drizzle/sqlite", workers, { warn } as never);
  onTestFinished(() => store.close().then(() => rmSync(folder, { recursive: true })));
  const row = {
    line: 1,
    epoch: 0,
    meta: "",
    text: "x".repeat(1 << 20),
    bytes: null,
    blob_hash: null,
  };
  for (let index = 0; index < 200; index++) {
    await store.write((tx) => tx.run(insertRecord, { ...row, key: `${index}` }));
    await store.read(listAll);
  }
  expect(statSync(join(folder, "primitives.db-wal")).size).toBeLessThan(150 << 20);
  expect(warn.mock.calls.length > 0).toBe(warns);
});

test("when the file cannot grow, every write that was answered is there and no other", () =>
  withTempStore(async (store) => {
    await store.write((tx) =>
      tx.one(
        query(() => sql`pragma max_page_count = 1`),
        undefined,
      ),
    );
    const names = ["a", "b".repeat(100_000), "c"];
    const outcomes = await Promise.allSettled(
      names.map((name) => store.write((tx) => tx.run(insertGroup, group(name)))),
    );
    expect(isDiskFull((outcomes[1] as PromiseRejectedResult).reason)).toBe(true);
    const answered = names.filter((_, index) => outcomes[index]!.status === "fulfilled");
    expect((await store.read(listAll)).map(({ name }) => name)).toEqual(answered);
  }));
