// Random histories on a real store, checked against a model that copies everything.
import { sql } from "drizzle-orm";
import fc from "fast-check";
import { expect, test } from "vitest";
import { RawJson } from "@/lib/core/json";
import { UNDO_LIFETIME_MS } from "@/lib/core/limits";
import { cleanUp } from "@/lib/history/clean-up";
import { releaseExpiredPins } from "@/lib/history/pins";
import { createPrimitive } from "@/lib/primitives/create";
import { readData } from "@/lib/primitives/data";
import { deleteGroup, deletePrimitive } from "@/lib/primitives/delete";
import { forkPrimitive } from "@/lib/primitives/fork";
import { takeItems } from "@/lib/primitives/items";
import { readStats } from "@/lib/primitives/read";
import { restoreSnapshot } from "@/lib/primitives/restore";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { createSnapshot, deleteSnapshot } from "@/lib/primitives/snapshots";
import { query } from "@/lib/store/query";
import { lines, pins, records } from "@/lib/store/schema/history";
import { checkpoints, forkBases, undoPoints } from "@/lib/store/schema/time-travel";
import { contextFor, withTempPrimitive } from "@/lib/testing/temp-primitive";
import { kv } from "@/lib/types/kv/definition";
import { deleteKey } from "@/lib/types/kv/delete";
import { setKey } from "@/lib/types/kv/write";
import { createCheckpoint, deleteCheckpoint } from "./checkpoints";
import { readDiff } from "./diff";
import { restoreGroup } from "./group-history";
import { mergeFork } from "./merge";
import { releaseMergeBases } from "./merge-bases";
import { undo } from "./undo";

const KEYS = [..."abcdef"];
const GROUP = "default";
/** So small that folds and sweeps are caught half done. */
const TINY_SLICE = { rows: 2 };

type Data = Record<string, string>;

/** What a restore rewinds: the data, and each fork as it was last merged. */
interface State {
  data: Data;
  merged: Record<string, Data>;
}

interface Store {
  id: string;
  ctx: PrimitiveContext;
  live: State;
  snapshots: Map<string, State>;
  undo?: State;
  origin?: { source: Store; data: Data };
}

const copy = structuredClone;
const pick = <T>(items: Iterable<T>, choice: number) => [...items][choice % [...items].length];

function replace(store: Store, state: State) {
  [store.undo, store.live] = [store.live, copy(state)];
}

class World {
  stores: Store[] = [];
  checkpoints = new Map<string, { primitive: string; id: string }[]>();
  now = 1;
  private cleaning: AsyncGenerator<void> | undefined;
  ctx!: PrimitiveContext;

  async add(id: string, live: State, origin?: Store["origin"]) {
    this.stores.push({
      id,
      ctx: await contextFor(this.ctx, id),
      live,
      snapshots: new Map(),
      origin,
    });
  }

  /** Tells whether it found any work. */
  async clean(steps: number) {
    for (let step = 0; step < steps; step++) {
      this.cleaning ??= cleanUp(this.ctx.app.store, TINY_SLICE);
      if (!(await this.cleaning.next()).done) continue;
      this.cleaning = undefined;
      return step > 0;
    }
    return true;
  }

  sidesOf({ live, snapshots, origin }: Store): [string, Data][] {
    const sides = [...snapshots].map(([id, { data }]): [string, Data] => [id, data]);
    if (origin && this.stores.includes(origin.source)) sides.push(["base", origin.data]);
    return [["live", live.data], ...sides];
  }
}

type Action = (world: World, store: Store, a: number, b: number) => Promise<unknown>;

const ACTIONS: Record<string, [weight: number, Action]> = {
  set: [
    10,
    async (_world, { ctx, live }, a, b) => {
      const [key, body] = [pick(KEYS, a)!, String(b % 3)];
      await setKey(ctx, key, { body });
      live.data[key] = body;
    },
  ],
  remove: [
    4,
    async (_world, { ctx, live }, a) => {
      await deleteKey(ctx, pick(KEYS, a)!);
      delete live.data[pick(KEYS, a)!];
    },
  ],
  snapshot: [
    2,
    async (_world, { ctx, live, snapshots }) => {
      snapshots.set((await createSnapshot(ctx, {})).id, copy(live));
    },
  ],
  dropSnapshot: [
    1,
    async (_world, { ctx, snapshots }, a) => {
      const id = pick(snapshots.keys(), a);
      if (id && snapshots.delete(id)) await deleteSnapshot(ctx, id);
    },
  ],
  restore: [
    2,
    async (_world, store, a) => {
      const id = pick(store.snapshots.keys(), a);
      if (!id) return;
      await restoreSnapshot(store.ctx, id);
      replace(store, store.snapshots.get(id)!);
    },
  ],
  fork: [
    3,
    async (world, source, a) => {
      const snapshot = pick([undefined, ...source.snapshots.keys()], a);
      const state = source.snapshots.get(snapshot!) ?? source.live;
      const { id } = await forkPrimitive(source.ctx, { snapshot, name: `fork-${world.now++}` });
      await world.add(id, copy(state), { source, data: copy(state.data) });
    },
  ],
  drop: [
    2,
    async (world, store) => {
      if (world.stores.length < 3) return;
      await deletePrimitive(store.ctx);
      world.stores = world.stores.filter((other) => other !== store);
    },
  ],
  merge: [
    6,
    async (world, fork, a, b) => {
      if (!fork.origin || !world.stores.includes(fork.origin.source)) return;
      const { source } = fork.origin;
      const [ours, theirs] = [source.live.data, fork.live.data];
      const base = source.live.merged[fork.id] ?? fork.origin.data;
      const on_conflict = pick(["fail", "ours", "theirs"] as const, a);
      const offered = KEYS.filter((key) => theirs[key] !== base[key] && theirs[key] !== ours[key]);
      const conflicts = offered.filter((key) => ours[key] !== base[key]);
      const taken = offered.filter((key) => on_conflict === "theirs" || !conflicts.includes(key));
      const dry_run = b % 4 === 0;
      const merging = mergeFork(source.ctx, { fork: fork.id, on_conflict, dry_run });
      if (!dry_run && on_conflict === "fail" && conflicts.length > 0) {
        return expect(merging).rejects.toMatchObject({ code: "conflict" });
      }
      expect(await merging).toEqual({ applied: taken.length, conflicts });
      if (dry_run) return;
      if (taken.length > 0) replace(source, source.live);
      source.live.merged[fork.id] = copy(theirs);
      for (const key of taken) {
        if (key in theirs) source.live.data[key] = theirs[key]!;
        else delete source.live.data[key];
      }
    },
  ],
  undo: [
    3,
    async (_world, store) => {
      if (!store.undo) return expect(undo(store.ctx)).rejects.toMatchObject({ code: "not_found" });
      await undo(store.ctx);
      replace(store, store.undo);
    },
  ],
  waitADay: [
    1,
    async (world) => {
      world.now += UNDO_LIFETIME_MS;
      for await (const _ of releaseExpiredPins(world.ctx.app.store, world.now));
      for (const store of world.stores) store.undo = undefined;
    },
  ],
  releaseBases: [
    3,
    async (world) => {
      for await (const _ of releaseMergeBases(world.ctx.app));
    },
  ],
  checkpoint: [
    1,
    async (world) => {
      const { id, snapshots } = await createCheckpoint(world.ctx, GROUP, {});
      world.checkpoints.set(id, snapshots);
      for (const store of world.stores) {
        store.snapshots.set(
          snapshots.find(({ primitive }) => primitive === store.id)!.id,
          copy(store.live),
        );
      }
    },
  ],
  useCheckpoint: [
    3,
    async (world, _store, a, b) => {
      const [id, snapshots = []] = pick(world.checkpoints, a) ?? [];
      if (!id) return;
      const isDelete = b % 3 === 0 && world.checkpoints.delete(id);
      await (isDelete ? deleteCheckpoint : restoreGroup)(world.ctx, GROUP, id);
      for (const store of world.stores) {
        const own = snapshots.find((snapshot) => store.snapshots.has(snapshot.id))?.id;
        if (own && isDelete) store.snapshots.delete(own);
        else if (own) replace(store, store.snapshots.get(own)!);
      }
    },
  ],
  diff: [
    5,
    async (world, store, a, b) => {
      const [[from, before], [to, after]] = [
        pick(world.sidesOf(store), a)!,
        pick(world.sidesOf(store), b)!,
      ];
      const entry = (text?: string) => (text === undefined ? null : { value: new RawJson(text) });
      expect(await readDiff(store.ctx, { from, to, limit: 100 })).toMatchObject({
        data: KEYS.filter((key) => before[key] !== after[key]).map((key) => ({
          key,
          change: key in before ? (key in after ? "changed" : "removed") : "added",
          before: entry(before[key]),
          after: entry(after[key]),
        })),
      });
    },
  ],
};

async function expectAsModelled({ ctx }: Store, data: Data, snapshot?: string) {
  const items = await readData({ ...ctx, snapshot }, (view, now) =>
    takeItems(view, { bodies: true }, now, 100),
  );
  expect(Object.fromEntries(items.map(({ key, body }) => [key, body]))).toEqual(data);
  expect((await readStats({ ...ctx, snapshot })).items).toBe(items.length);
}

const countRows = query<void, { total: number }>(() => {
  const tables = [records, lines, pins, forkBases, undoPoints, checkpoints];
  return sql`select ${sql.join(
    tables.map((table) => sql`(select count(*) from ${table})`),
    sql` + `,
  )} as total`;
});

const step = fc.tuple(
  fc.oneof(
    ...Object.entries(ACTIONS).map(([name, [weight]]) => ({
      weight,
      arbitrary: fc.constant(name),
    })),
  ),
  fc.nat(999),
  fc.nat(999),
  fc.nat(999),
  fc.nat(6),
);

test("diff, merge, undo and group restore agree with copying, and leave nothing behind", async () => {
  const property = fc.asyncProperty(fc.array(step, { maxLength: 250, size: "max" }), (steps) => {
    const world = new World();
    return withTempPrimitive(
      kv,
      () => world.now,
      async (ctx) => {
        world.ctx = ctx;
        const other = await createPrimitive(ctx, { type: "kv", name: "other", group: GROUP });
        for (const { id } of [ctx.primitive, other]) await world.add(id, { data: {}, merged: {} });
        for (const [name, target, a, b, cleaning] of steps) {
          await ACTIONS[name]![1](world, pick(world.stores, target)!, a, b);
          await world.clean(cleaning);
          for (const store of world.stores) await expectAsModelled(store, store.live.data);
        }
        while (await world.clean(Number.POSITIVE_INFINITY));
        for (const store of world.stores) {
          for (const [id, { data }] of store.snapshots) await expectAsModelled(store, data, id);
        }
        await deleteGroup(ctx, GROUP, true);
        for (let idle = 0; idle < 2; )
          idle = (await world.clean(Number.POSITIVE_INFINITY)) ? 0 : idle + 1;
        expect(await ctx.app.store.read((tx) => tx.one(countRows, undefined))).toEqual({
          total: 0,
        });
      },
    );
  });
  await fc.assert(property, { seed: 7, numRuns: 10, endOnFailure: true });
});

const countRecords = query<void, { total: number }>(
  () => sql`select count(*) as total from ${records}`,
);

test("merges that bring nothing do not make the source keep its old values", () =>
  withTempPrimitive(kv, Date.now, async (ctx) => {
    const { store } = ctx.app;
    const fork = await forkPrimitive(ctx, {});
    await mergeFork(ctx, { fork: fork.id });
    await setKey(ctx, "a", { body: "0" });
    const before = await store.read((tx) => tx.one(countRecords, undefined));
    for (const body of "12345") {
      await mergeFork(ctx, { fork: fork.id });
      await setKey(ctx, "a", { body });
    }
    for await (const _ of cleanUp(store));
    expect(await store.read((tx) => tx.one(countRecords, undefined))).toEqual(before);
  }));

const countBases = query<void, { total: number }>(
  () => sql`select count(*) as total from ${forkBases}`,
);

test("a merge's base is kept only while its source can go back to it", () =>
  withTempPrimitive(kv, Date.now, async (ctx) => {
    const fork = await contextFor(ctx, (await forkPrimitive(ctx, {})).id);
    const basesKept = async () => {
      for await (const _ of releaseMergeBases(ctx.app));
      return (await ctx.app.store.read((tx) => tx.one(countBases, undefined)))!.total;
    };
    for (const body of "123456") {
      await setKey(fork, "a", { body });
      await mergeFork(ctx, { fork: fork.primitive.id });
      if (body === "2") await createSnapshot(ctx, { name: "second" });
    }
    // Where the fork began, and the bases of the snapshot, the undo point and the live data.
    expect(await basesKept()).toBe(4);
    await restoreSnapshot(ctx, "second");
    expect(await basesKept()).toBe(3);
    expect(await mergeFork(ctx, { fork: fork.primitive.id })).toEqual({
      applied: 1,
      conflicts: [],
    });
  }));
