import { once } from "node:events";
import { PassThrough, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setImmediate, setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { excerptOf } from "./lines";

test("an excerpt that ends before its source keeps its last bytes for a slow reader", async () => {
  const source = new PassThrough();
  source.write("a\nb\nc\nd\n");
  const excerpt = excerptOf(source, 2, 3);
  let received = "";
  const slowReader = new Writable({
    async write(chunk, _, done) {
      await setTimeout(20);
      received += chunk;
      done();
    },
  });
  await pipeline(excerpt, slowReader);
  expect(received).toBe("b\nc\n");
});

test("it fails if its source did, even before the first read", async () => {
  const source = new PassThrough();
  const excerpt = excerptOf(source, 1, 2);
  source.destroy(new Error("broke off"));
  await setImmediate();
  await expect(text(excerpt)).rejects.toThrow("broke off");
});

test("one that is never read closes its source", async () => {
  const source = new PassThrough();
  await once(excerptOf(source, 1, 2).destroy(), "close");
  expect(source.destroyed).toBe(true);
});
