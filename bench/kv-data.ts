import { createHash } from "node:crypto";
import { type Client, ok } from "@/e2e/support/client";
import { createPrimitive, type Primitive } from "@/e2e/support/fixtures";
import { inParallel, progress } from "./harness";
import type { LoadRequest } from "./wrk";

const BATCH = 100;

export function keyAt(index: number): string {
  return `user:${String(index).padStart(8, "0")}`;
}

/** 200 characters that differ for each seed and do not compress. */
export function valueFor(seed: number | string): string {
  return createHash("shake128", { outputLength: 150 }).update(`${seed}`).digest("base64url");
}

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}

export async function filledStore(api: Client, keys: number): Promise<Primitive> {
  progress(`Loading ${keys.toLocaleString("en-US")} keys`);
  const store = await createPrimitive(api, "kv");
  await inParallel(keys / BATCH, 8, (batch) => {
    const indexes = range(BATCH).map((offset) => batch * BATCH + offset);
    const items = indexes.map((index) => ({ key: keyAt(index), value: valueFor(index) }));
    return ok(api.post(`${store.path}/mset`, { items }));
  });
  const { items } = await ok(api.get(`${store.path}/stats`));
  if (items !== keys) throw new Error(`The store holds ${items} keys, not ${keys}.`);
  return store;
}

export function getRequests(store: Primitive, indexes: number[]): LoadRequest[] {
  return indexes.map((index) => ({ method: "GET", path: `${store.path}/keys/${keyAt(index)}` }));
}

export function putRequests(store: Primitive, indexes: number[]): LoadRequest[] {
  return indexes.map((index) => ({
    method: "PUT",
    path: `${store.path}/keys/${keyAt(index)}`,
    body: JSON.stringify({ value: valueFor(`new ${index}`) }),
  }));
}
