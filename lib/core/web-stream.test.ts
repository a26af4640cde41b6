import { PassThrough, Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { webStreamOf } from "./web-stream";

function endless() {
  const source = new Readable({
    highWaterMark: 100,
    read() {
      state.made += 60;
      this.push(Buffer.alloc(60));
    },
  });
  const state = { source, made: 0 };
  return state;
}

test("it gives all that its source does, or its failure", async () => {
  const source = Readable.from(["a", "b", "c"], { objectMode: false });
  expect(await text(webStreamOf(source))).toBe("abc");
  const failing = new PassThrough();
  const result = text(webStreamOf(failing));
  failing.destroy(new Error("broke off"));
  await expect(result).rejects.toThrow("broke off");
});

test("a reader that stops holds the source back", async () => {
  const state = endless();
  await webStreamOf(state.source).getReader().read();
  for (let turn = 0; turn < 20; turn++) await setImmediate();
  expect(state.made).toBeLessThan(1000);
});

// Vitest fails a run in which an error goes uncaught.
test.each([0, 1, 2, 3, 5])("a cancel after %i reads closes the source", async (reads) => {
  const { source } = endless();
  const reader = webStreamOf(source).getReader();
  await setImmediate();
  for (let read = 0; read < reads; read++) await reader.read();
  await reader.cancel();
  await setImmediate();
  expect(source.closed).toBe(true);
});

test("a cancel closes a source that says nothing", async () => {
  const source = new PassThrough();
  const reader = webStreamOf(source).getReader();
  const read = reader.read();
  await setImmediate();
  await reader.cancel();
  expect(await read).toEqual({ done: true });
  expect(source.destroyed).toBe(true);
});
