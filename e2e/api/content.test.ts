// What files and objects share: bytes in, and bytes out.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { beginUpload, download, sha256 } from "@/e2e/support/content";
import { createGroup, createPrimitive } from "@/e2e/support/fixtures";
import { THROUGH_NEXT } from "@/e2e/support/server";
import { expectError, useServer } from "@/e2e/support/vitest";
import { GIB, MAX_INLINE_BYTES, MIB } from "@/lib/core/limits";

const { api } = await useServer();

describe.each([
  ["fs", "files"],
  ["storage", "objects"],
])("%s", async (type, noun) => {
  const base = `${(await createPrimitive(api, type)).path}/${noun}`;

  async function cappedUrl() {
    const group = await createGroup(api, { max_bytes: 2 * MIB });
    return `${(await createPrimitive(api, type, group)).path}/${noun}/a`;
  }

  test.each([0, 1, MAX_INLINE_BYTES, MAX_INLINE_BYTES + 1, MIB, 9 * MIB + 7])(
    "%i bytes come back as they went in",
    async (size) => {
      const bytes = randomBytes(size);
      expect(await ok(api.put(`${base}/a`, bytes))).toMatchObject({ size, sha256: sha256(bytes) });
      expect(sha256(await download(api, `${base}/a`))).toBe(sha256(bytes));
      const head = await api.send("HEAD", `${base}/a`);
      expect(head.headers.etag).toBe(`"${sha256(bytes)}"`);
      // Next.js takes the length off a route's answer.
      if (!THROUGH_NEXT) expect(head.headers["content-length"]).toBe(`${size}`);
      expect(head.bytes).toHaveLength(0);
    },
  );

  test.each([100, 200_000])("ranges and conditions on %i bytes", async (size) => {
    const [url, bytes] = [`${base}/ranged`, randomBytes(size)];
    await ok(api.put(url, bytes));
    const etag = `"${sha256(bytes)}"`;
    for (const [range, start, end] of [
      ["0-0", 0, 0],
      ["10-19", 10, 19],
      ["90-", 90, size - 1],
      ["-5", size - 5, size - 1],
      ["-9999999", 0, size - 1],
      ["50-9999999", 50, size - 1],
    ] as const) {
      const part = await api.get(url, { range: `bytes=${range}`, "if-range": etag });
      expect(part.status).toBe(206);
      expect(part.headers["content-range"]).toBe(`bytes ${start}-${end}/${size}`);
      expect(part.bytes.equals(bytes.subarray(start, end + 1))).toBe(true);
    }
    for (const headers of [
      { range: "bytes=0-1,5-6" },
      { range: "bytes=a-b" },
      { range: "lines=1-2" },
      { range: "bytes=0-1", "if-range": '"other"' },
      { range: "bytes=0-1", "if-range": `W/${etag}` },
      { range: "bytes=0-1", "if-range": "*" },
      { "if-none-match": '"other"' },
      { "if-unmodified-since": "soon" },
    ] as Record<string, string>[]) {
      const whole = await api.get(url, headers);
      expect([whole.status, whole.bytes.length]).toEqual([200, size]);
    }
    const beyond = await api.get(url, { range: `bytes=${size}-` });
    await expectError(beyond, "416 range_not_satisfiable");
    expect(beyond.headers["content-range"]).toBe(`bytes */${size}`);
    // fetch adds no-cache to any request with a condition.
    const cached = await api.get(url, {
      "if-none-match": `"x", W/${etag}`,
      "cache-control": "no-cache",
    });
    expect([cached.status, cached.text]).toEqual([304, ""]);
    await expectError(api.get(url, { "if-match": '"other"' }), "412 precondition_failed");
    const head = await api.send("HEAD", url, undefined, { range: "bytes=0-1" });
    expect([head.status, head.headers["content-range"]]).toEqual([200, undefined]);
  });

  test("the end of empty content is all of it", async () => {
    await ok(api.put(`${base}/empty`, ""));
    expect((await api.get(`${base}/empty`, { range: "bytes=-5" })).status).toBe(200);
  });

  test("a write or a delete happens only if its conditions hold", async () => {
    const url = `${base}/guarded`;
    await ok(api.put(url, "one", { "if-none-match": "*" }));
    const { etag = "", "last-modified": modified = "" } = (await api.get(url)).headers;
    const before = new Date(Date.parse(modified) - 1000).toUTCString();
    for (const headers of [
      { "if-none-match": "*" },
      { "if-match": '"other"' },
      { "if-match": `W/${etag}` },
      { "if-unmodified-since": before },
    ] as Record<string, string>[]) {
      await expectError(api.put(url, "two", headers), "412 precondition_failed");
      await expectError(api.delete(url, headers), "412 precondition_failed");
    }
    await expectError(api.get(url, { "if-unmodified-since": before }), "412 precondition_failed");
    await ok(api.put(url, "one", { "if-unmodified-since": modified }));
    await ok(api.delete(url, { "if-match": etag, "if-unmodified-since": before }));
    await expectError(api.get(url), "404 not_found");
  });

  test("a page is served in a sandbox, and its name stays inside one header", async () => {
    const url = `${base}/${encodeURIComponent('a"; x=\\%0d%0aSet-Cookie: é日本😀.html')}`;
    await ok(api.put(url, "<script>alert(1)</script>"));
    const { status, headers } = await api.get(url);
    expect(status).toBe(200);
    expect(headers).toMatchObject({
      "content-type": "text/html",
      "x-content-type-options": "nosniff",
      "cross-origin-resource-policy": "same-origin",
    });
    expect(headers["content-security-policy"]).toMatch(/^sandbox;/);
    expect(headers["content-disposition"]).toMatch(/^inline; [ -~]*%E6%97%A5%E6%9C%AC[ -~]*$/);
    await expectError(api.put(`${base}/a%0d%0ab`, "x"), "400 invalid_request", "control");
  });

  test("a body that would be stored as something else is refused", async () => {
    const put = (headers) => api.put(`${base}/odd`, "x", headers);
    await expectError(put({ "content-encoding": "gzip" }), "400 invalid_request", "Encoding");
    await expectError(put({ "content-range": "bytes 5-5/6" }), "400 invalid_request", "Range");
    await expectError(put({ "content-type": "a".repeat(256) }), "400 invalid_request", "Type");
    const form = { "content-type": "multipart/form-data; boundary=a" };
    await expectError(put(form), "400 invalid_request", "not a form");
    await expectError(api.get(`${base}/odd`), "404 not_found");
  });

  test.skipIf(THROUGH_NEXT)("too large an upload is refused before it is sent", async () => {
    const capped = await cappedUrl();
    for (const [url, size, expected] of [
      [`${base}/huge`, 5 * GIB + 1, 413],
      [capped, 3 * MIB, 429],
    ] as const) {
      const { body, status } = beginUpload(api, url, { "content-length": `${size}` });
      expect(await status).toBe(expected);
      body.destroy();
    }
  });

  test("an upload of unknown size is refused once it passes the cap", async () => {
    const capped = await cappedUrl();
    const endless = beginUpload(api, capped);
    endless.body.write(randomBytes(3 * MIB));
    expect(await endless.status).toBe(429);
    endless.body.destroy();
    // Replacing content needs room only for the difference.
    for (const _ of [1, 2]) await ok(api.put(capped, randomBytes(1_900_000)));
  });

  test("callers that hang up between a refusal and its answer do no harm", async () => {
    const capped = await cappedUrl();
    const bytes = randomBytes(2 * MIB + 1);
    const hangUp = async (delay: number) => {
      const { body } = beginUpload(api, capped, delay % 2 ? { "idempotency-key": `${delay}` } : {});
      await new Promise((resolve) => body.write(bytes, resolve));
      await sleep(delay);
      body.destroy();
    };
    await Promise.all(Array.from({ length: 60 }, (_, delay) => hangUp(delay)));
    await ok(api.put(capped, "still here"));
  });
});
