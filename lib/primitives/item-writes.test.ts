import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { withTempPrimitive } from "@/lib/testing/temp-primitive";
import { kv } from "@/lib/types/kv/definition";
import { deleteKey } from "@/lib/types/kv/delete";
import { incrementKey } from "@/lib/types/kv/increment";
import { listKeys } from "@/lib/types/kv/read";
import { setKey } from "@/lib/types/kv/write";
import { listAudit } from "@/lib/workspace/audit";
import { updateGroup } from "@/lib/workspace/groups";
import { readData } from "./data";
import { readTotals } from "./totals";

const key = fc.constantFrom("a", "b", "c");
const if_version = fc.option(fc.nat(6), { freq: 2 });
const body = fc.constantFrom("1", '"text"', JSON.stringify("x".repeat(60)));
const write = fc.oneof(
  fc.record({ key, body, if_version, ttl: fc.option(fc.constantFrom(1000, 2000)) }),
  fc.record({ key, by: fc.constant(1n) }),
  fc.record({ key, if_version }),
);

function send(ctx, write) {
  if ("body" in write) return setKey(ctx, write.key, write);
  return "by" in write ? incrementKey(ctx, write) : deleteKey(ctx, write.key, write.if_version);
}

/** All that can be seen after the writes, under a cap that some of them break. */
function outcome(writes, together: boolean) {
  return withTempPrimitive(
    kv,
    () => 1,
    async (ctx) => {
      await updateGroup(ctx, "default", { max_bytes: 100 });
      const storeWrites = vi.spyOn(ctx.app.store, "write");
      const answers: Promise<unknown>[] = [];
      for (const write of writes) {
        answers.push(send(ctx, write).catch((error) => error.code));
        if (!together) await answers.at(-1);
      }
      const answered = await Promise.all(answers);
      expect(storeWrites).toHaveBeenCalledTimes(together ? 1 : writes.length);
      return {
        answered,
        entries: await listKeys(ctx, { values: true, limit: 10 } as never),
        audited: (await listAudit(ctx, { limit: 100 }, ctx.primitive.id)).data.map(
          (entry) => entry.targets,
        ),
        records: await readData(ctx, async (view) => {
          const keys: string[] = [];
          for await (const { key } of view.scan({ start: "a", end: "z" })) keys.push(key);
          return { keys, totals: await readTotals(view) };
        }),
      };
    },
  );
}

test("writes that wait together are one write of the store, and end as they would one by one", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(write, { minLength: 2, maxLength: 30, size: "max" }),
      async (writes) => {
        expect(await outcome(writes, true)).toEqual(await outcome(writes, false));
      },
    ),
    { seed: 3, numRuns: 12 },
  ));
