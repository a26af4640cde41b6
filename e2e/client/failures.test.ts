import { createReadStream, readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { earlyRefuser } from "@/e2e/support/early-refuser";
import { uniqueName } from "@/e2e/support/fixtures";
import { lossyProxy } from "@/e2e/support/lossy-proxy";
import { ROOT } from "@/e2e/support/server";
import { PATIENTLY, useServer } from "@/e2e/support/vitest";
import { hasCode, Primitives, PrimitivesError, type PrimitiveType } from "@/lib/client";

const server = await useServer();
const direct = () => new Primitives({ url: server.url, key: server.accountKey });

describe.each([
  ["node:http", undefined],
  ["fetch", fetch],
])("over %s", (_, fetch) => {
  async function behindProxy<Type extends PrimitiveType>(type: Type, retries?: number) {
    const proxy = await lossyProxy(server);
    const client = new Primitives({
      url: `${proxy.url}/v1/`,
      key: server.accountKey,
      fetch,
      retries,
    });
    const handle = await client.create(type, uniqueName(type));
    proxy.requests.length = 0;
    return { proxy, handle };
  }

  test("a POST whose answer is lost is repeated, and happens once", async () => {
    const { proxy, handle: kv } = await behindProxy("kv");
    proxy.answersToLose = 2;
    expect((await kv.incr("n")).value).toBe(1);
    expect(proxy.requests).toHaveLength(3);
    proxy.answersToLose = 1;
    expect((await kv.get("n"))?.value).toBe(1);
  });

  test("uploads that a proxy refuses unread fail, and throw nowhere else", async () => {
    const client = new Primitives({ url: await earlyRefuser(), key: "key", fetch, retries: 0 });
    const bytes = new Uint8Array(30e6);
    for (let upload = 0; upload < 30; upload++) {
      await expect(client.handle("fs", "id").write("a", bytes)).rejects.toBeInstanceOf(
        PrimitivesError,
      );
    }
  });

  test("SQL is repeated safely, and a SELECT needs no key for that", async () => {
    const { proxy, handle: db } = await behindProxy("db");
    await db.exec("CREATE TABLE t (a)");
    proxy.answersToLose = 1;
    await db.query("WITH v AS (SELECT 1) INSERT INTO t SELECT * FROM v");
    proxy.answersToLose = 1;
    expect(await db.all(" select a from t")).toEqual([{ a: 1 }]);
    expect(proxy.requests.at(-1)?.headers["idempotency-key"]).toBeUndefined();
  });

  test("a PUT or DELETE whose answer is lost is not repeated", async () => {
    const { proxy, handle: kv } = await behindProxy("kv");
    proxy.answersToLose = 2;
    await expect(kv.set("lock", 1, { if_version: 0 })).rejects.toMatchObject({
      code: "unreachable",
      status: 0,
    });
    await expect(kv.delete("lock")).rejects.toMatchObject({ code: "unreachable" });
    expect(proxy.requests).toHaveLength(2);
  });

  test("a refusal is final, and a gateway's error is tried only so often", async () => {
    const { proxy, handle: kv } = await behindProxy("kv", 1);
    expect(hasCode(await kv.incr("/").catch((error) => error), "invalid_request")).toBe(true);
    proxy.isDown = true;
    await expect(kv.get("a")).rejects.toMatchObject({ code: "bad_answer", status: 502 });
    expect(proxy.requests).toHaveLength(3);
  });

  test("a signal ends a waiting call with its reason", async () => {
    const { handle: queues } = await behindProxy("queue");
    await expect(
      queues.receive("q", { wait: 30, signal: AbortSignal.timeout(50) }),
    ).rejects.toMatchObject({ name: "TimeoutError" });
  });

  test("an upload whose source fails throws that failure, and stores nothing", async () => {
    const { handle: fs } = await behindProxy("fs");
    async function* breaksOff() {
      yield "the first half";
      throw new RangeError("disk");
    }
    await expect(fs.write("a", breaksOff())).rejects.toThrow(RangeError);
    await expect(
      fs.write("a", createReadStream(join(server.folder, "absent"))),
    ).rejects.toMatchObject({ code: "ENOENT" });
    expect(await fs.list().all()).toEqual([]);
  });

  test("a watch misses nothing across cut connections and a crash", async () => {
    const { proxy, handle } = await behindProxy("kv");
    const set = (key: string) => direct().handle("kv", handle.id).set(key, 1);
    const watch = await handle.watch({ prefix: "k" });
    const seen: string[] = [];
    const reading = (async () => {
      for await (const { targets } of watch) seen.push(...targets);
    })();
    // Before any event, so only the opening id says where to resume.
    proxy.isDown = true;
    proxy.cutConnections();
    await set("k1");
    await set("other");
    proxy.isDown = false;
    await expect.poll(() => seen, PATIENTLY).toEqual(["k1"]);
    await server.restart("SIGKILL");
    await set("k2");
    await expect.poll(() => seen, PATIENTLY).toEqual(["k1", "k2"]);
    const ended = expect(reading).rejects.toMatchObject({ code: "not_found", status: 404 });
    await direct().handle("kv", handle.id).destroy();
    await ended;
  });
});

test("an endless upload stops when it is refused", async () => {
  const fs = await direct().create("fs", "paused");
  await fs.pause();
  const endless = new Readable({
    read: () => setImmediate(() => endless.push(Buffer.alloc(65_536))),
  });
  await expect(fs.write("a", endless)).rejects.toMatchObject({ code: "paused" });
  await expect.poll(() => endless.destroyed, PATIENTLY).toBe(true);
});

test("a name that would change the URL's meaning never leaves the client", async () => {
  const kv = await direct().create("kv", "dots");
  for (const key of ["", ".", "..", "\ud800", undefined as never]) {
    await expect(kv.delete(key)).rejects.toMatchObject({
      code: "invalid_request",
      message: expect.stringMatching(/^key: /),
    });
  }
});

test("callers that open one name at once get one primitive", async () => {
  const handles = await Promise.all(
    [1, 2, 3].map(() => direct().open("kv", "shared", { create: true })),
  );
  expect(new Set(handles.map(({ id }) => id)).size).toBe(1);
  await expect(direct().open("db", handles[0].id)).rejects.toMatchObject({ code: "wrong_type" });
});

test("logging a client or a handle does not show the key", () => {
  expect(inspect(direct().handle("kv", "id"), { depth: null, showHidden: true })).not.toContain(
    server.accountKey,
  );
});

test("the built client imports nothing of Node or of the server", () => {
  const importsOf = (file: string): string[] =>
    Array.from(readFileSync(file, "utf8").matchAll(/from "(.+)";$/gm)).flatMap(([, name]) =>
      name.startsWith(".") ? importsOf(join(file, "..", name)) : [name],
    );
  expect(new Set(importsOf(join(ROOT, "dist/client/index.js")))).toEqual(
    new Set(["js-base64", "lossless-json"]),
  );
});
