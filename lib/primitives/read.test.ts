import { expect, test } from "vitest";
import { withTempPrimitive } from "@/lib/testing/temp-primitive";
import { kv } from "@/lib/types/kv/definition";
import { createPrimitive } from "./create";
import { listPrimitives } from "./read";

test("a search finds names on both sides of a window's edge", () =>
  withTempPrimitive(kv, Date.now, async (ctx) => {
    const names = Array.from({ length: 2100 }, (_, n) =>
      n < 5 || n > 1990 ? `rare-${n}` : `other-${n}`,
    );
    await Promise.all(
      names.map((name) => createPrimitive(ctx, { type: "kv", name, group: "default" })),
    );
    const first = await listPrimitives(ctx, { search: "rare", limit: 3 });
    const rest = await listPrimitives(ctx, {
      search: "rare",
      limit: 200,
      cursor: first.next_cursor!,
    });
    expect([...first.data, ...rest.data].map(({ name }) => name)).toEqual(
      names.filter((name) => name.startsWith("rare")),
    );
    expect(rest.next_cursor).toBeNull();
  }));
