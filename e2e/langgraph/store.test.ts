import { randomUUID } from "node:crypto";
import { type BaseStore, InMemoryStore } from "@langchain/langgraph-checkpoint";
import fc from "fast-check";
import { expect, test } from "vitest";
import { useServer } from "@/e2e/support/vitest";
import { Primitives } from "@/lib/client";
import { MAX_LANGGRAPH_VALUE_BYTES, MIB } from "@/lib/core/limits";
import { PrimitivesStore } from "@/lib/langgraph";

const { url, accountKey } = await useServer();
const client = new Primitives({ url, key: accountKey });
const newStore = async () => new PrimitivesStore(await client.create("db", randomUUID()));
const keysOf = async (items: Promise<{ key: string }[]>) => (await items).map(({ key }) => key);

test("a namespace matches by whole labels", async () => {
  const store = await newStore();
  for (const path of ["acme", "acme users", "acme-corp", "acme/", "acmes", "ACME", "x acme"])
    await store.put(path.split(" "), path, {});
  expect(await keysOf(store.search(["acme"]))).toEqual(["acme", "acme users"]);
  expect(await keysOf(store.search(["acm_"]))).toEqual([]);
  expect(await store.listNamespaces({ prefix: ["acme"] })).toEqual([["acme"], ["acme", "users"]]);
  expect(await store.listNamespaces({ suffix: ["acme"] })).toEqual([["acme"], ["x", "acme"]]);
  await expect(store.batch([{ namespace: ["acme.users"], key: "k" }])).rejects.toThrow("periods");
});

test("a filter takes a date as the text that a value keeps, and may be null", async () => {
  const store = await newStore();
  for (const at of [1, 2, 3]) await store.put(["a"], `${at}`, { at: new Date(at) });
  const matching = (filter) => keysOf(store.search(["a"], { filter }));
  expect(await matching({ at: { $gte: new Date(2) } })).toEqual(["2", "3"]);
  expect(await matching({ at: new Date(2) })).toEqual(["2"]);
  expect(await matching({ at: undefined })).toEqual([]);
  expect(await matching(null)).toEqual(["1", "2", "3"]);
});

test("it agrees with LangGraph's own store", async () => {
  const label = fc.constantFrom("a", "a-b", "a/", "%", "😀", "'\n");
  const namespace = fc.array(label, { minLength: 1, maxLength: 3 });
  const path = fc.array(fc.oneof(label, fc.constant("*")), { maxLength: 2 });
  const key = fc.constantFrom("", "k", "k\0", "../k");
  const n = fc.nat(3);
  const condition = fc.oneof(
    n,
    fc.dictionary(fc.constantFrom("$eq", "$ne", "$gt", "$gte", "$lt", "$lte"), n, { minKeys: 1 }),
    fc.dictionary(fc.constantFrom("$in", "$nin"), fc.array(n), { minKeys: 1 }),
  );
  const puts = fc.sample(fc.record({ namespace, key, value: fc.record({ n }) }), {
    seed: 1,
    numRuns: 900,
  });
  const [store, model] = [await newStore(), new InMemoryStore()];
  await store.batch(puts);
  for (const put of puts) await model.batch([put]);
  const query = fc.record({ namespace, key, n: condition, prefix: path, suffix: path, depth: n });
  for (const { namespace, key, n, depth, ...ends } of fc.sample(query, { seed: 2, numRuns: 40 })) {
    const observe = async (each: BaseStore) => {
      const items = await each.search(namespace.slice(1), { filter: { n }, limit: 1000 });
      const namespaces = await each.listNamespaces({ ...ends, maxDepth: depth + 1, limit: 1000 });
      return [
        (await each.get(namespace, key))?.value,
        items.map((item) => JSON.stringify([item.namespace, item.key, item.value])).sort(),
        namespaces.map((labels) => JSON.stringify(labels)).sort(),
      ];
    };
    expect(await observe(store)).toEqual(await observe(model));
  }
});

test("overwrites, deletes, pages and filters", async () => {
  const store = await newStore();
  expect(await store.get(["n"], "a")).toBeNull();
  for (const [index, key] of ["a", "b", "c", "d"].entries())
    await store.put(["n"], key, { day: `2027-01-0${index + 1}`, tags: [key] });
  const { createdAt } = (await store.get(["n"], "a"))!;
  await store.put(["n"], "a", { new: true });
  expect(await store.get(["n"], "a")).toMatchObject({ createdAt, value: { new: true } });
  await store.delete(["n"], "b");
  expect(await keysOf(store.search([], { offset: 1, limit: 1 }))).toEqual(["c"]);
  expect(await keysOf(store.search([], { filter: { day: { $gt: "2027-01-03" } } }))).toEqual(["d"]);
  expect(await keysOf(store.search([], { filter: { tags: ["c"] } }))).toEqual(["c"]);
  await expect(store.search([], { filter: { day: { $like: "2" } } })).rejects.toThrow("$like");
  await expect(store.search([], { query: "tea" })).rejects.toThrow("made with an index");
});

test("with an index, a query ranks the matches by their nearest text", async () => {
  const vectorOf = (text: string) => ["a", "b", "c"].map((letter) => text.split(letter).length - 1);
  const embeddings: any = {
    embedQuery: async (text: string) => vectorOf(text),
    embedDocuments: async (texts: string[]) => texts.map(vectorOf),
  };
  const db = await client.create("db", randomUUID());
  const store = new PrimitivesStore(db, { index: { dims: 3, embeddings, fields: ["texts[*]"] } });
  await store.put(["n"], "1 unindexed", { texts: ["a"] }, false);
  await store.put(["n"], "2 far", { texts: ["a"] });
  await store.put(["n"], "2 far", { texts: ["b"] });
  await store.put(["n"], "3 near", { title: "ab" }, ["title"]);
  await store.put(["n"], "4 same", { texts: ["c", "aa"] });
  await store.put(["other"], "5", { texts: ["a"] });
  expect((await store.search(["n"], { query: "a" })).map(({ key, score }) => [key, score])).toEqual(
    [
      ["4 same", 1],
      ["3 near", expect.closeTo(Math.SQRT1_2)],
      ["2 far", 0],
      ["1 unindexed", undefined],
    ],
  );
  expect(await keysOf(store.search(["n"], { query: "a", limit: 1 }))).toEqual(["4 same"]);
  expect(await keysOf(store.search(["n"], { query: "a", offset: 1, limit: 1 }))).toEqual([
    "3 near",
  ]);
  expect(await keysOf(store.search([], { query: "c", filter: { title: "ab" } }))).toEqual([
    "3 near",
  ]);
  const wrong = new PrimitivesStore(db, { index: { dims: 4, embeddings } });
  await expect(wrong.put(["n"], "k", {})).rejects.toThrow("is 4, but the model gave 3");
});

test("large items come back, and a batch with one too large writes nothing", async () => {
  const store = await newStore();
  const put = (key: string, length: number) => ({
    namespace: ["n"],
    key,
    value: { text: "x".repeat(length) },
  });
  await store.batch([put("a", 7 * MIB), put("b", 7 * MIB)]);
  await expect(store.batch([put("c", 1), put("d", MAX_LANGGRAPH_VALUE_BYTES)])).rejects.toThrow(
    /item "d": .* the limit is 10 MiB/,
  );
  const items = await store.search(["n"]);
  expect(items.map(({ value }) => value.text.length)).toEqual([7 * MIB, 7 * MIB]);
});
