import { sql } from "drizzle-orm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { compareKeys } from "@/lib/core/key-order";
import { query } from "@/lib/store/query";
import { lines, pins, records } from "@/lib/store/schema/history";
import type { Store } from "@/lib/store/store";
import { withTempStore } from "@/lib/testing/temp-store";
import { changedKeys } from "./changed-keys";
import { cleanUp } from "./clean-up";
import { Head } from "./head";
import { abandonStage, beginStage, closeHead, freeze, publishStage } from "./heads";
import { ALL_KEYS } from "./line-cursor";
import { createLine, loadAncestors, MAX_CHAIN_LINES } from "./lines";
import { type Pin, pin, releasePin } from "./pins";
import { viewAt, viewOfHead } from "./view";

type Data = Map<string, string>;

const KEYS = ["a", "ab", "b", "c", "d", "e", "k\uffff", "k😀"];
const TINY_SLICE = { rows: 2 };
const allLines = query<void, any>(() => sql`select * from ${lines}`);
const allPins = query<void, any>(() => sql`select * from ${pins}`);
const allRecords = query<void, any>(() => sql`select line, key, epoch, meta from ${records}`);

async function collect<T>(items: AsyncIterable<T>) {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

/** The engine, beside a model that copies everything. */
class World {
  heads: { line: number; data: Data; staged?: Data }[] = [];
  snapshots: { pin: Pin; data: Data }[] = [];
  private cleaning?: AsyncGenerator<void>;
  private writes = 0;

  constructor(readonly store: Store) {}

  async step(action: string, first: number, second: number) {
    const { store, heads, snapshots } = this;
    if (heads.length === 0) heads.push({ line: await store.write(createLine), data: new Map() });
    // Leaning to the newest head makes long chains.
    const head = first % 2 ? heads.at(-1)! : heads[(first >> 1) % heads.length]!;
    const snapshot = snapshots[second % snapshots.length];
    const key = KEYS[second % KEYS.length]!;
    if (action === "clean") {
      for (let turn = 0; turn <= second % 12; turn++) {
        this.cleaning ??= cleanUp(store, TINY_SLICE);
        if ((await this.cleaning.next()).done) this.cleaning = undefined;
      }
      return;
    }
    await store.write(async (tx) => {
      if (action === "put") {
        const value = `v${++this.writes}`;
        await new Head(tx, head.line).put(key, value, value);
        (head.staged ?? head.data).set(key, value);
      } else if (action === "delete") {
        await new Head(tx, head.line).delete(key);
        (head.staged ?? head.data).delete(key);
      } else if (action === "snapshot") {
        snapshots.push({
          pin: await pin(tx, await freeze(tx, head.line)),
          data: new Map(head.data),
        });
      } else if (action === "fork") {
        const line = await createLine(tx, await freeze(tx, head.line));
        heads.push({ line, data: new Map(head.data) });
      } else if (action === "fork snapshot" && snapshot) {
        heads.push({ line: await createLine(tx, snapshot.pin), data: new Map(snapshot.data) });
      } else if (action === "restore" && snapshot) {
        await closeHead(tx, head.line);
        const line = await createLine(tx, snapshot.pin);
        Object.assign(head, { line, data: new Map(snapshot.data), staged: undefined });
      } else if (action === "release" && snapshot) {
        await releasePin(tx, snapshot.pin.id);
        snapshots.splice(snapshots.indexOf(snapshot), 1);
      } else if (action === "close") {
        await closeHead(tx, head.line);
        heads.splice(heads.indexOf(head), 1);
      } else if (action === "stage" && !head.staged) {
        await beginStage(tx, head.line);
        head.staged = new Map(head.data);
      } else if (action === "stage" && second % 3) {
        await publishStage(tx, head.line);
        Object.assign(head, { data: head.staged, staged: undefined });
      } else if (action === "stage") {
        Object.assign(head, { line: await abandonStage(tx, head.line), staged: undefined });
      } else if (action === "crash") {
        this.cleaning = undefined;
      }
    });
  }

  verify() {
    return this.store.read(async (tx) => {
      const views = this.snapshots.map(({ pin, data }) => ({ view: viewAt(tx, pin), data }));
      for (const { line, data } of this.heads)
        views.push({ view: await viewOfHead(tx, line), data });
      for (const [index, { view, data }] of views.entries()) {
        const reverse = index % 2 === 1;
        const expected = [...data].sort(([a], [b]) => compareKeys(a, b) * (reverse ? -1 : 1));
        const scanned = await collect(view.scan({ ...ALL_KEYS, bodies: true, reverse }));
        expect(scanned.map(({ key, body }) => [key, body])).toEqual(expected);
        const found: unknown[] = [];
        for (const key of KEYS) found.push(await view.getMeta(key));
        expect(found).toEqual(KEYS.map((key) => data.get(key)));

        const other = views[index >> 1]!;
        const differing = KEYS.filter((key) => data.get(key) !== other.data.get(key));
        const named = await collect(changedKeys(view, other.view, ALL_KEYS));
        expect(named.filter((key) => differing.includes(key))).toEqual(differing);
      }
    });
  }

  async settle() {
    this.cleaning = undefined;
    while ((await collect(cleanUp(this.store, TINY_SLICE))).length > 0);
    return this.store.read(async (tx) => ({
      lines: await tx.all(allLines, undefined),
      pins: await tx.all(allPins, undefined),
      records: await tx.all(allRecords, undefined),
    }));
  }

  async expectNoGarbage() {
    const { lines, pins, records } = await this.settle();
    for (const line of lines) {
      const children = lines.filter((child) => child.parent === line.id);
      const ownEpochs = line.is_head ? [line.epoch, line.epoch - line.is_staged] : [];
      const pinned = pins.filter((pin) => pin.line === line.id).map((pin) => pin.epoch);
      const epochs = [...ownEpochs, ...pinned, ...children.map((child) => child.parent_epoch)];
      expect(epochs.length).toBeGreaterThan(children.length === 1 ? 1 : 0);

      const rows = records.filter((row) => row.line === line.id);
      expect(line.row_count).toBe(rows.length);
      for (const row of rows) {
        const later = rows.filter((other) => other.key === row.key && other.epoch > row.epoch);
        const hiddenFrom = Math.min(...later.map((other) => other.epoch));
        expect(epochs.some((epoch) => epoch >= row.epoch && epoch < hiddenFrom)).toBe(true);
      }
      const ancestors = await this.store.read((tx) => loadAncestors(tx, line.id));
      expect(ancestors.length).toBeLessThan(MAX_CHAIN_LINES);
    }
  }
}

const WEIGHTS = {
  put: 8,
  delete: 5,
  clean: 8,
  snapshot: 2,
  fork: 3,
  "fork snapshot": 1,
  restore: 1,
  release: 2,
  close: 2,
  stage: 2,
  crash: 1,
};
const action = fc.constantFrom(
  ...Object.entries(WEIGHTS).flatMap(([name, weight]) => Array(weight).fill(name)),
);
const steps = fc.array(fc.tuple(action, fc.nat(999), fc.nat(999)), {
  minLength: 150,
  maxLength: 150,
});

test("every view matches plain copying, whatever clean-up is doing, and nothing is left over", async () => {
  await fc.assert(
    fc.asyncProperty(fc.noBias(steps), (plan) =>
      withTempStore(async (store) => {
        const world = new World(store);
        for (const [action, first, second] of plan) {
          await world.step(action, first, second);
          if (action === "clean") await world.verify();
        }
        await world.expectNoGarbage();
        await world.verify();

        while (world.snapshots.length > 0) await world.step("release", 0, 0);
        while (world.heads.length > 0) await world.step("close", 0, 0);
        expect(await world.settle()).toEqual({ lines: [], pins: [], records: [] });
      }),
    ),
    { seed: 2027, numRuns: Number(process.env.PROPERTY_RUNS ?? 60), endOnFailure: true },
  );
});

test("deleting keys frees their rows, even after a snapshot has come and gone", () =>
  withTempStore(async (store) => {
    const world = new World(store);
    for (const action of ["put", "snapshot", "release"]) await world.step(action, 0, 0);
    await world.settle();
    await world.step("delete", 0, 0);
    expect((await world.settle()).records).toEqual([]);
  }));

test.each([false, true])(
  "scans cross long runs of versions and hidden rows (reverse: %s)",
  (reverse) =>
    withTempStore((store) =>
      store.write(async (tx) => {
        const head = new Head(tx, await createLine(tx));
        const name = (index) => `k${String(index).padStart(5, "0")}`;
        const large = "x".repeat(10_000);
        const early = [0, 9_000, 29_999].map(name);
        for (const key of early) await head.put(key, "early", large);
        const before = await pin(tx, await freeze(tx, head.line));
        for (let index = 0; index < 30_000; index++) await head.put(name(index), "bulk");
        const between = await pin(tx, await freeze(tx, head.line));
        for (let version = 0; version < 700; version++) {
          await pin(tx, await freeze(tx, head.line));
          await head.put(name(5), `version ${version}`);
        }

        const old = await collect(viewAt(tx, before).scan({ ...ALL_KEYS, reverse, bodies: true }));
        expect(old.map(({ key }) => key)).toEqual(reverse ? early.toReversed() : early);
        expect(old.every(({ body }) => body === large)).toBe(true);
        const live = await collect(head.scan({ ...ALL_KEYS, reverse }));
        expect(new Set(live.map(({ key }) => key)).size).toBe(30_000);
        expect(live.filter(({ meta }) => meta !== "bulk")).toMatchObject([{ meta: "version 699" }]);
        expect(await collect(changedKeys(head, viewAt(tx, between), ALL_KEYS))).toEqual([name(5)]);
        expect(await collect(changedKeys(head, viewAt(tx, before), ALL_KEYS))).toHaveLength(30_000);
      }),
    ),
);
