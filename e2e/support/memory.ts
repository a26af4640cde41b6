import { type Client, ok } from "./client";
import type { Primitive } from "./fixtures";

/** A string stands for a memory with that text alone. */
export async function remember(
  api: Client,
  store: Primitive,
  ...items: (string | object)[]
): Promise<any[]> {
  const memories = items.map((item) => (typeof item === "string" ? { text: item } : item));
  return (await ok(api.post(`${store.path}/memories`, { memories }), 200)).data;
}

/** The texts that a recall gives, best first. A string stands for a query alone. */
export async function recalled(
  api: Client,
  store: Primitive,
  input: string | object,
): Promise<string[]> {
  const body = typeof input === "string" ? { query: input } : input;
  const { data } = await ok(api.post(`${store.path}/recall`, body), 200);
  return data.map(({ text }: { text: string }) => text);
}
