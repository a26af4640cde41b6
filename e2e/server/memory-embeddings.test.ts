import { expect, onTestFinished, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { EmbeddingsMock, type Fault } from "@/e2e/support/embeddings-mock";
import { createPrimitive, fork } from "@/e2e/support/fixtures";
import { recalled, remember } from "@/e2e/support/memory";
import { expectError, ownServer, PATIENTLY } from "@/e2e/support/vitest";

const DOG = "Our puppy is called Rex";
const CAR = "She drives a blue sedan";

async function setUp() {
  const mock = new EmbeddingsMock();
  const env = await mock.start();
  onTestFinished(() => mock.stop());
  const server = await ownServer({ env }).start();
  const store = await createPrimitive(server.api, "memory");
  /** No memory holds the word "dog", so only a vector can find one. */
  async function findDog(where = store) {
    const body = { query: "dog", limit: 1 };
    const { data, ...rest } = await ok(server.api.post(`${where.path}/recall`, body));
    return { text: data[0]?.text, ...rest };
  }
  return { mock, env, server, store, findDog };
}

const FOUND = { text: DOG, mode: "hybrid" };

test("memories and queries are embedded, once, and edits follow", async () => {
  const { mock, server, store, findDog } = await setUp();
  const { api } = server;
  const [, car] = await remember(api, store, DOG, CAR, { text: "own", embedding: [0, 0, 1, 0] });
  expect(await findDog()).toEqual(FOUND);
  expect(await findDog(await fork(api, store))).toEqual(FOUND);
  expect(mock.embedded).toEqual([DOG, CAR, "dog", "dog"]);
  expect(await recalled(api, store, { query: "dinner", limit: 1 })).toEqual(["own"]);
  expect(await recalled(api, store, { embedding: [0, 1, 0, 0], limit: 1 })).toEqual([CAR]);
  await expectError(api.post(`${store.path}/recall`, { embedding: [1] }), "400 invalid_request");

  await ok(api.patch(`${store.path}/memories/${car.id}`, { text: "Fresh pasta" }));
  expect(await recalled(api, store, { query: "meal", limit: 1 })).toEqual(["Fresh pasta"]);
});

test.each<Fault>([500, 429, 401, 400, "reset", "not-json", "too-few", "hang"])(
  "on a fault (%s) nothing is lost, recall says so, and vectors come later",
  async (fault) => {
    const { mock, server, store, findDog } = await setUp();
    mock.fault = fault;
    const [dog] = await remember(server.api, store, DOG, CAR);
    const answer = await ok(server.api.post(`${store.path}/recall`, { query: "Rex" }));
    expect(answer).toMatchObject({ data: [{ text: DOG }], mode: "words" });
    expect(answer.warning).toMatch(/embeddings endpoint .* words alone/);

    mock.fault = undefined;
    // A restart spares the test the rest that the client takes after a timeout.
    if (fault === "hang") await server.restart();
    await expect.poll(() => mock.embedded, PATIENTLY).toContain(DOG);
    await expect.poll(findDog, PATIENTLY).toEqual(FOUND);
    expect(await ok(server.api.get(`${store.path}/memories/${dog.id}`))).toEqual(dog);
    expect(server.stderr).not.toMatch(/mock-embeddings-key|Rex/);
  },
);

test("a text that is too long or is refused does not hold up the others", async () => {
  const { mock, server, store, findDog } = await setUp();
  mock.maxInputChars = 600;
  const long = `${DOG}. ${"And so on. ".repeat(2000)}`;
  await remember(server.api, store, "<|endoftext|>", long, CAR);
  expect(await findDog()).toEqual({
    ...FOUND,
    text: long,
    warning: "Memories with no vector yet: 1.",
  });
});

test("memories from before the endpoint, or from another model, get new vectors", async () => {
  const { mock, server, store, findDog } = await setUp();
  await server.stop();
  await server.start({ PRIMITIVES_EMBEDDINGS_URL: "", PRIMITIVES_EMBEDDINGS_MODEL: "" });
  await remember(server.api, store, DOG, ...Array.from({ length: 99 }, (_, at) => `${CAR} ${at}`));
  expect(await findDog()).toEqual({ mode: "words" });
  for (const model of ["topics", "wide"]) {
    await server.stop();
    mock.embedded.length = 0;
    await server.start({ PRIMITIVES_EMBEDDINGS_MODEL: model });
    await expect.poll(() => mock.embedded.length, PATIENTLY).toBe(100);
    await expect.poll(findDog, PATIENTLY).toEqual(FOUND);
  }
});

test("a URL without a model refuses to start", async () => {
  const server = ownServer({ env: { PRIMITIVES_EMBEDDINGS_URL: "http://127.0.0.1/v1" } });
  await expect(server.start()).rejects.toThrow("PRIMITIVES_EMBEDDINGS_MODEL");
});
