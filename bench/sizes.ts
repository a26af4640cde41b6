import { type Client, ok } from "@/e2e/support/client";
import type { Primitive } from "@/e2e/support/fixtures";
import { alternate, type Figure, median, milliseconds } from "./harness";
import { keyAt, valueFor } from "./kv-data";

export const SMALL = 1_000;
const ROUNDS = 200;

/** Median times on both stores. A write comes before each call, so that none is a no-op. */
export async function compareSizes(
  api: Client,
  name: string,
  [large, small]: [Primitive, Primitive],
  operation: (store: Primitive) => Promise<unknown>,
): Promise<Figure> {
  const { items } = await ok(api.get(`${large.path}/stats`));
  let writes = 0;
  const timed = async (store: Primitive): Promise<number> => {
    const value = valueFor(`${name} ${++writes}`);
    await ok(api.put(`${store.path}/keys/${keyAt(writes % SMALL)}`, { value }));
    return milliseconds(() => operation(store));
  };
  const [largeTimes, smallTimes] = await alternate(
    ROUNDS,
    () => timed(large),
    () => timed(small),
  );
  return {
    name: `${name}, ${items.toLocaleString("en-US")} keys`,
    unit: "ms",
    value: median(largeTimes),
    peer: { name: "1,000 keys", value: median(smallTimes) },
    target: { atMost: 1.5 },
  };
}
