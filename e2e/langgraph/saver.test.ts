import { randomUUID } from "node:crypto";
import { Annotation, Command, END, interrupt, Send, START, StateGraph } from "@langchain/langgraph";
import {
  type BaseCheckpointSaver,
  emptyCheckpoint,
  MemorySaver,
} from "@langchain/langgraph-checkpoint";
import { expect, test } from "vitest";
import { lossyProxy } from "@/e2e/support/lossy-proxy";
import { useServer } from "@/e2e/support/vitest";
import { type Branch, Primitives } from "@/lib/client";
import { MAX_LANGGRAPH_VALUE_BYTES } from "@/lib/core/limits";
import { PrimitivesSaver, PrimitivesStore } from "@/lib/langgraph";

const server = await useServer();
const connect = (url = server.url) => new Primitives({ url, key: server.accountKey });
const newDb = () => connect().create("db", randomUUID());
const thread = (thread_id: unknown, checkpoint_ns = "") => ({
  configurable: { thread_id, checkpoint_ns },
});

const State = Annotation.Root({
  log: Annotation<string[]>({ reducer: (a, b) => [...a, ...b], default: () => [] }),
});

function graphOn(db: Branch) {
  const review = new StateGraph(State)
    .addNode("ask", () => ({ log: [`answer: ${interrupt("Send it?")}`] }))
    .addEdge(START, "ask")
    .compile();
  return new StateGraph(State)
    .addNode("draft", () => ({ log: ["drafted"] }))
    .addNode("review", async () => review.invoke({ log: [] }))
    .addNode("send", async ({ log }, { store }) => {
      await store!.put(["sent"], "last", { log });
      return { log: ["sent"] };
    })
    .addEdge(START, "draft")
    .addEdge("draft", "review")
    .addEdge("review", "send")
    .compile({ checkpointer: new PrimitivesSaver(db), store: new PrimitivesStore(db) });
}

function put(saver: PrimitivesSaver, config: object, channel_values: Record<string, unknown>) {
  const channel_versions = Object.fromEntries(
    Object.keys(channel_values).map((channel) => [channel, saver.getNextVersion(undefined)]),
  );
  const checkpoint = { ...emptyCheckpoint(), channel_values, channel_versions };
  return saver.put(config, checkpoint, { source: "loop", step: 0, parents: {} }, channel_versions);
}

test("an interrupted graph resumes after the server is killed, and apart in a fork", async () => {
  const { id } = await newDb();
  const paused = await graphOn(connect().handle("db", id)).invoke({}, thread("t"));
  expect(paused).toMatchObject({ log: ["drafted"], __interrupt__: [{ value: "Send it?" }] });
  await server.restart("SIGKILL");

  const db = connect().handle("db", id);
  for (const [each, resume] of [
    [await db.fork(), "no"],
    [db, "yes"],
  ] as const) {
    const { log } = await graphOn(each).invoke(new Command({ resume }), thread("t"));
    expect(log).toEqual(["drafted", `answer: ${resume}`, "sent"]);
    const item = await new PrimitivesStore(each).get(["sent"], "last");
    expect(item!.value.log).toEqual(log.slice(0, 2));
  }
});

test("two branches of one checkpoint keep their own values", async () => {
  const graph = graphOn(await newDb());
  await graph.invoke({}, thread("t"));
  const { config } = await graph.getState(thread("t"));
  const left = await graph.updateState(config, { log: ["left"] }, "draft");
  const right = await graph.updateState(config, { log: ["right"] }, "draft");
  expect((await graph.getState(left)).values.log).toEqual(["drafted", "left"]);
  expect((await graph.getState(right)).values.log).toEqual(["drafted", "right"]);
});

test.for(["sync", "async", "exit"] as const)(
  "fan-out, edits and replays leave the history that LangGraph's own saver does: %s",
  async (durability) => {
    const historyWith = async (checkpointer: BaseCheckpointSaver) => {
      const graph = new StateGraph(State)
        .addNode("work", ({ log }) => ({ log }))
        .addNode("side", () => ({ log: ["side"] }))
        .addNode("join", () => ({ log: [interrupt("Go on?")] }))
        .addConditionalEdges(START, () => ["a", "b"].map((id) => new Send("work", { log: [id] })))
        .addEdge(START, "side")
        .addEdge(["work", "side"], "join")
        .compile({ checkpointer });
      const config = { ...thread("t"), durability };
      await graph.invoke({ log: ["first"] }, config);
      const paused = (await graph.getState(config)).config;
      await graph.invoke(new Command({ resume: "yes" }), config);
      await graph.invoke(null, { ...paused, durability });
      await graph.updateState(paused, null, "__copy__");
      await graph.updateState(config, null, END);
      await graph.updateState(config, { log: ["edit"] }, "side");
      await graph.invoke({ log: ["second"] }, config);
      const history = [];
      for await (const { values, next, metadata } of graph.getStateHistory(config))
        history.push([values, next, metadata!.step]);
      return history;
    };
    const history = await historyWith(new PrimitivesSaver(await newDb()));
    expect(history).toEqual(await historyWith(new MemorySaver()));
  },
);

test("a snapshot can be read, and a restore to before the first write is survived", async () => {
  const db = await newDb();
  const saver = new PrimitivesSaver(db);
  const empty = await db.snapshot();
  await put(saver, thread("t"), { a: 1 });
  const past = new PrimitivesSaver(db.at(await db.snapshot()));
  await db.restore(empty);
  expect(await saver.get(thread("t"))).toBeUndefined();
  await put(saver, thread("t"), { a: 2 });
  expect((await saver.get(thread("t")))!.channel_values).toEqual({ a: 2 });
  expect((await past.get(thread("t")))!.channel_values).toEqual({ a: 1 });
});

test("odd ids stay apart", async () => {
  const saver = new PrimitivesSaver(await newDb());
  const ids = ["", "a", "A", "a\0b", "a\0c", "../a/", "%_'\"\n", "é", "e\u0301", "😀", "1", "01"];
  ids.push("__proto__", "constructor", "x".repeat(5000));
  for (const id of ids) await put(saver, thread(id, id), { [`${id}!`]: id });
  await saver.deleteThread("a");
  for (const id of ids) {
    const found = await saver.get(thread(id, id));
    expect(found?.channel_values).toEqual(id === "a" ? undefined : { [`${id}!`]: id });
  }
  expect(await saver.get(thread(1, "1"))).toBeDefined();
  await expect(put(saver, thread("\ud800"), {})).rejects.toThrow(/thread_id: .*lone surrogate/);
  await expect(saver.get(thread({}))).rejects.toThrow("thread_id: must be a string");
});

test("values up to the limit come back, however many, and one past it writes nothing", async () => {
  const saver = new PrimitivesSaver(await newDb());
  const full = (letter: string) => letter.repeat(MAX_LANGGRAPH_VALUE_BYTES - '""'.length);
  await put(saver, thread("t"), { a: full("a"), b: full("b") });
  await expect(put(saver, thread("t"), { a: 1, b: `${full("b")}!` })).rejects.toThrow(
    /channel "b": .* the limit is 10 MiB/,
  );
  const { a, b } = (await saver.get(thread("t")))!.channel_values;
  expect(a === full("a") && b === full("b")).toBe(true);
});

test("many pending writes come back in order", async () => {
  const saver = new PrimitivesSaver(await newDb());
  const config = await put(saver, thread("t"), {});
  const numbers = Array.from({ length: 600 }, (_, index) => index);
  const writes = numbers.map((number): [string, number] => ["constructor", number]);
  await saver.putWrites(config, writes, "task");
  await saver.putWrites(config, [["constructor", "a repeat"]], "task");
  expect((await saver.getTuple(config))!.pendingWrites!.map((write) => write[2])).toEqual(numbers);
});

test("a put that breaks off leaves nothing, and one whose answer is lost lands once", async () => {
  const db = await newDb();
  const proxy = await lossyProxy(server);
  const saver = new PrimitivesSaver(connect(proxy.url).handle("db", db.id));
  await put(saver, thread("t"), { a: 1 });
  proxy.answersToLose = 1;
  await put(saver, thread("t"), { a: 2 });
  await db.exec(`CREATE TRIGGER fail BEFORE INSERT ON langgraph_checkpoints
    BEGIN SELECT RAISE(FAIL, 'broke off'); END`);
  await expect(put(saver, thread("t"), { a: 3 })).rejects.toThrow("broke off");
  expect(await db.all("SELECT count(*) AS n FROM langgraph_values")).toEqual([{ n: 2 }]);
  expect((await saver.get(thread("t")))!.channel_values).toEqual({ a: 2 });
});
