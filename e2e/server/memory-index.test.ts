import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { listAll, ok } from "@/e2e/support/client";
import { createPrimitive, fork, type Primitive, snapshot } from "@/e2e/support/fixtures";
import { recalled, remember } from "@/e2e/support/memory";
import type { TestServer } from "@/e2e/support/server";
import { ownServer, PATIENTLY, useServer } from "@/e2e/support/vitest";

const shared = await useServer();
const { api } = shared;

const folderOf = (server: TestServer) => join(server.dataDir, "cache", "memory");
const fileOf = (server: TestServer, { id }: Primitive) => join(folderOf(server), `${id}.sqlite`);

function batch(make: (index: number) => object) {
  return Array.from({ length: 100 }, (_, index) => make(index));
}

const DAMAGE: Record<string, (file: string, earlier: string) => void> = {
  deleted: (file) => rmSync(join(file, ".."), { recursive: true }),
  "put back from an earlier day": (file, earlier) => cpSync(earlier, file),
  "not a database": (file) => writeFileSync(file, "junk".repeat(5000)),
  "cut short": (file) => writeFileSync(file, readFileSync(file).subarray(0, 10_000)),
  "zeroed in the middle": (file) => writeFileSync(file, readFileSync(file).fill(0, 24_576, 45_056)),
};

test.each(Object.keys(DAMAGE))("an index that was %s gives the same answers", async (damage) => {
  const server = await ownServer().start();
  const store = await createPrimitive(server.api, "memory");
  const [gone] = await remember(server.api, store, "gone note", { text: "note", embedding: [1] });
  await recalled(server.api, store, "note");
  await server.stop();
  const earlier = join(server.folder, "earlier.sqlite");
  cpSync(fileOf(server, store), earlier);

  await server.start();
  await ok(server.api.delete(`${store.path}/memories/${gone.id}`));
  await remember(server.api, store, "later note");
  const ask = () => ok(server.api.post(`${store.path}/recall`, { query: "note", embedding: [1] }));
  const before = await ask();
  expect(before.data).toHaveLength(2);
  await server.stop();
  DAMAGE[damage]!(fileOf(server, store), earlier);
  await server.start();
  expect(await ask()).toEqual(before);
});

test("deleting the indexes under a running server, or killing it, loses nothing", async () => {
  const server = await ownServer().start();
  const store = await createPrimitive(server.api, "memory");
  await remember(server.api, store, "first note");
  await recalled(server.api, store, "note");
  rmSync(folderOf(server), { recursive: true });
  await remember(server.api, store, "second note");
  expect(await recalled(server.api, await fork(server.api, store), "note")).toHaveLength(2);
  expect(await recalled(server.api, store, "note")).toHaveLength(2);
  await remember(server.api, store, "third note");
  await server.restart("SIGKILL");
  expect(await recalled(server.api, store, "note")).toHaveLength(3);
});

test("deleting a primitive deletes its index", async () => {
  const store = await createPrimitive(api, "memory");
  await recalled(api, store, "anything");
  expect(existsSync(fileOf(shared, store))).toBe(true);
  await ok(api.delete(store.path));
  await expect.poll(() => existsSync(fileOf(shared, store)), PATIENTLY).toBe(false);
});

test("recall is right after more changes than the journal holds", async () => {
  const store = await createPrimitive(api, "memory");
  await remember(api, store, "early needle");
  await snapshot(api, store, "early");
  for (let round = 0; round < 85; round++) {
    await remember(api, store, ...batch((index) => ({ text: `hay ${index}`, thread: "hay" })));
  }
  await remember(api, store, "late needle");
  await snapshot(api, store, "full");
  const forgotten = await ok(api.post(`${store.path}/forget`, { filter: { thread: "hay" } }));
  expect(forgotten).toEqual({ deleted: 8500 });
  const query = { query: "needle hay", limit: 100 };
  expect(await recalled(api, store, query)).toEqual(["late needle", "early needle"]);

  const early = await fork(api, store, { snapshot: "early" });
  expect(await recalled(api, early, query)).toEqual(["early needle"]);
  await snapshot(api, store, "emptied");
  await ok(api.post(`${store.path}/restore`, { snapshot: "full" }));
  expect(await recalled(api, store, query)).toHaveLength(100);
  await ok(api.post(`${store.path}/restore`, { snapshot: "emptied" }));
  expect(await recalled(api, store, query)).toEqual(["late needle", "early needle"]);
});

test("a restore in the middle of indexing leaves nothing of the other branch", async () => {
  const store = await createPrimitive(api, "memory");
  for (const name of ["left", "right"]) {
    await ok(api.post(`${store.path}/forget`, { filter: { since: 0 } }));
    for (let round = 0; round < 12; round++) {
      await remember(api, store, ...batch((index) => ({ text: `${name} ${round} ${index}` })));
    }
    await snapshot(api, store, name);
  }
  const scores = async (name: string) => {
    await ok(api.post(`${store.path}/restore`, { snapshot: name }));
    return ok(api.post(`${store.path}/recall`, { query: "left right 7", limit: 100 }));
  };
  const expected = await scores("right");
  for (let round = 0; round < 3; round++) {
    await ok(api.post(`${store.path}/restore`, { snapshot: "left" }));
    const interrupted = recalled(api, store, "left");
    for (let wait = 0; wait < 5 * round; wait++) await api.get("/healthz");
    expect(await scores("right")).toEqual(expected);
    await interrupted;
  }
});

test("every write is recalled at once, while other callers write and recall", async () => {
  const store = await createPrimitive(api, "memory");
  await Promise.all(
    Array.from({ length: 8 }, async (_, caller) => {
      for (let round = 0; round < 10; round++) {
        const word = `w${caller}x${round}`;
        const [{ id }] = await remember(api, store, word);
        expect(await recalled(api, store, word)).toEqual([word]);
        await ok(api.delete(`${store.path}/memories/${id}`));
        expect(await recalled(api, store, word)).toEqual([]);
      }
    }),
  );
});

test("through edits, snapshots, restores and forks, recall agrees with the list", async () => {
  const verb = fc.constantFrom(
    "add",
    "add",
    "edit",
    "forget",
    "snapshot",
    "restore",
    "fork",
    "check",
  );
  const step = fc.record({ verb, pick: fc.nat(99), word: fc.constantFrom("ant", "bee", "cow") });
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 40 }), async (steps) => {
      const stores = [{ ...(await createPrimitive(api, "memory")), snapshots: [] as string[] }];
      async function check(store: Primitive, word: string) {
        const listed = await listAll(api, `${store.path}/memories`);
        const expected = listed.map(({ text }) => text).filter((text) => text.startsWith(word));
        expect((await recalled(api, store, { query: word, limit: 100 })).sort()).toEqual(
          expected.sort(),
        );
      }
      for (const [index, { verb, pick, word }] of steps.entries()) {
        const store = stores[pick % stores.length]!;
        const listed = await listAll(api, `${store.path}/memories`);
        const one =
          listed.length > 0 && `${store.path}/memories/${listed[pick % listed.length].id}`;
        const earlier = store.snapshots[pick % store.snapshots.length];
        const text = `${word} ${index}`;
        if (verb === "add") await remember(api, store, text);
        if (verb === "edit" && one) await ok(api.patch(one, { text }));
        if (verb === "forget" && one) await ok(api.delete(one));
        if (verb === "snapshot") store.snapshots.push(await snapshot(api, store));
        if (verb === "restore" && earlier)
          await ok(api.post(`${store.path}/restore`, { snapshot: earlier }));
        if (verb === "fork")
          stores.push({ ...(await fork(api, store, { snapshot: earlier })), snapshots: [] });
        if (verb === "check") await check(store, word);
      }
      for (const store of stores)
        for (const word of ["ant", "bee", "cow"]) await check(store, word);
    }),
    { seed: 5, numRuns: 12 },
  );
});
