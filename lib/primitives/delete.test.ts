import { sql } from "drizzle-orm";
import { expect, test, vi } from "vitest";
import { query } from "@/lib/store/query";
import { pins } from "@/lib/store/schema/history";
import { primitives, snapshots } from "@/lib/store/schema/primitives";
import { withTempPrimitive } from "@/lib/testing/temp-primitive";
import { kv } from "@/lib/types/kv/definition";
import { listAudit } from "@/lib/workspace/audit";
import { deleteExpired, deleteGroup, deletePrimitive } from "./delete";
import { forkPrimitive } from "./fork";
import { loadPrimitive, type PrimitiveContext, requireUnexpired } from "./rows";
import { createSnapshot, listSnapshots } from "./snapshots";
import { forkGroup } from "./time-travel/group-history";

const FORKS = 250;
const SNAPSHOTS = 1100;

const counts = query<void, object>(
  () => sql`
    select (select count(*) from ${primitives}) as primitives, (select count(*) from ${pins}) as pins,
      (select count(*) from ${snapshots}) as snapshots`,
);

function withLongHistory(
  work: (ctx: PrimitiveContext, left: () => Promise<unknown>) => Promise<void>,
) {
  return withTempPrimitive(kv, Date.now, async (ctx) => {
    await Promise.all(Array.from({ length: SNAPSHOTS }, () => createSnapshot(ctx, {})));
    await Promise.all(
      Array.from({ length: FORKS }, (_, n) => forkPrimitive(ctx, { name: `fork-${n}` })),
    );
    await work(ctx, () => ctx.app.store.read((tx) => tx.one(counts, undefined)));
  });
}

const deletes = async (ctx: PrimitiveContext) =>
  (await listAudit(ctx, { action: "primitive.delete", limit: 1000 })).data;

test("a long list of snapshots comes whole, or in pages", () =>
  withLongHistory(async (ctx) => {
    const { data: all, next_cursor } = await listSnapshots(ctx, {});
    expect([new Set(all.map(({ id }) => id)).size, next_cursor]).toEqual([SNAPSHOTS, null]);
    const first = await listSnapshots(ctx, { limit: 7 });
    const rest = await listSnapshots(ctx, { limit: SNAPSHOTS - 7, cursor: first.next_cursor! });
    expect([[...first.data, ...rest.data], rest.next_cursor]).toEqual([all, null]);
  }));

test("a delete that takes many writes leaves the forks, and one audit entry", () =>
  withLongHistory(async (ctx, left) => {
    await deletePrimitive(ctx);
    expect(await left()).toEqual({ primitives: FORKS, pins: 0, snapshots: 0 });
    expect(await deletes(ctx)).toMatchObject([{ actor: { id: ctx.caller.id } }]);
  }));

test("a delete that breaks off hides the primitive, and is finished later", () =>
  withLongHistory(async (ctx, left) => {
    const { store } = ctx.app;
    const write = store.write.bind(store);
    vi.spyOn(store, "write")
      .mockImplementationOnce(write)
      .mockRejectedValueOnce(new Error("crash"));
    await expect(deletePrimitive(ctx)).rejects.toThrow("crash");
    const row = await store.read((tx) => loadPrimitive(tx, ctx.primitive.id));
    expect(() => requireUnexpired(row, Date.now())).toThrow("there is no primitive");
    expect(await forkGroup(ctx, "default", { name: "copy" })).toMatchObject({ primitives: FORKS });
    await deleteGroup(ctx, "copy", true);

    for await (const _ of deleteExpired(ctx.app));
    expect(await left()).toEqual({ primitives: FORKS, pins: 0, snapshots: 0 });
    const entries = (await deletes(ctx)).filter(({ group }) => group === "default");
    expect(entries).toMatchObject([{ actor: { id: ctx.caller.id } }]);
  }));

test("a large group is deleted with all that it holds", () =>
  withLongHistory(async (ctx, left) => {
    await deleteGroup(ctx, "default", true);
    expect(await left()).toEqual({ primitives: 0, pins: 0, snapshots: 0 });
    expect(await deletes(ctx)).toHaveLength(FORKS + 1);
  }));
