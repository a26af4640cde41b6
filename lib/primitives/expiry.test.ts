import { expect, test, vi } from "vitest";
import { LineCursor } from "@/lib/history/line-cursor";
import { withTempPrimitive } from "@/lib/testing/temp-primitive";
import { kv } from "@/lib/types/kv/definition";
import { readData, writeData } from "./data";
import { sweepExpired } from "./expiry";
import { ItemChanges } from "./items";
import { readStats } from "./read";
import { restoreSnapshot } from "./restore";
import type { PrimitiveContext } from "./rows";
import { createSnapshot } from "./snapshots";
import { readTotals } from "./totals";

const KEYS = 5000;
const LATER = 9000;

/** All but one key expire in the same millisecond, and a snapshot holds them. */
function afterMassExpiry(work: (ctx: PrimitiveContext) => Promise<void>) {
  let now = 0;
  return withTempPrimitive(
    kv,
    () => now,
    async (ctx) => {
      await writeData(ctx, {}, async (draft) => {
        const changes = new ItemChanges(draft);
        for (let index = 0; index <= KEYS; index++) {
          const slot = { key: `k${index}`, stored: undefined, live: undefined };
          changes.put(slot, {
            size: 3,
            expires_at: index ? 1000 : LATER,
            attrs: "json",
            body: "1",
          });
        }
        await changes.apply();
      });
      await createSnapshot(ctx, { name: "full" });
      now = 1000;
      await work(ctx);
      expect(await readData(ctx, readTotals)).toEqual({ items: 1, bytes: 3, dueAt: LATER });
    },
  );
}

test("stats are right at every step of a sweep, even if a restore comes between", () =>
  afterMassExpiry(async (ctx) => {
    let steps = 0;
    for await (const _ of sweepExpired(ctx.app)) {
      if (++steps === 3) await restoreSnapshot(ctx, "full");
      expect(await readStats(ctx)).toMatchObject({ items: 1, size_bytes: 3 });
    }
    expect(steps).toBeGreaterThan(3);
  }));

test("a sweep does not pass over its own tombstones again and again", () =>
  afterMassExpiry(async (ctx) => {
    const fetch = vi.spyOn(LineCursor.prototype, "fetch");
    for await (const _ of sweepExpired(ctx.app));
    const fetches = fetch.mock.calls.length;
    fetch.mockRestore();
    expect(fetches).toBeLessThan(KEYS / 30);
  }));
