// What the server parses out of headers, URLs and file contents, each beside a simple model.
import { randomBytes } from "node:crypto";
import fc from "fast-check";
import { expect } from "vitest";
import { ok } from "@/e2e/support/client";
import { Files } from "@/e2e/support/files";
import { createPrimitive } from "@/e2e/support/fixtures";
import { useServer } from "@/e2e/support/vitest";
import { mark, splices, textsOf } from "./awkward";
import { fuzz } from "./runs";

const { api } = await useServer();
const files = await Files.create(api);
const storage = (await createPrimitive(api, "storage")).path;

const CONTENT = randomBytes(20);
const { etag } = await ok(api.put(`${storage}/objects/a`, CONTENT));
const position = fc.oneof(fc.nat(25).map(String), fc.constantFrom("", "007", "9".repeat(30)));
const tags = fc.option(
  fc.array(fc.constantFrom(etag, `W/${etag}`, '"other"'), { minLength: 1, maxLength: 2 }),
  { nil: undefined, freq: 2 },
);

fuzz(
  "ranges and conditions are evaluated in the order that HTTP sets",
  300,
  fc.asyncProperty(
    fc.record({ first: position, last: position, ifMatch: tags, ifNoneMatch: tags, ifRange: tags }),
    async ({ first, last, ifMatch, ifNoneMatch, ifRange }) => {
      const answer = await api.get(`${storage}/objects/a`, {
        range: `Bytes=${first}-${last}`,
        ...(ifMatch && { "if-match": ifMatch.join(" , ") }),
        ...(ifNoneMatch && { "if-none-match": ifNoneMatch.join() }),
        ...(ifRange && { "if-range": ifRange[0] }),
      });
      const part = first
        ? CONTENT.subarray(Number(first), last ? Number(last) + 1 : undefined)
        : CONTENT.subarray(Math.max(0, CONTENT.length - Number(last)));
      if (ifMatch && !ifMatch.includes(etag)) expect(answer.status).toBe(412);
      else if (ifNoneMatch?.some((tag) => tag.endsWith(etag))) expect(answer.status).toBe(304);
      else if ((ifRange?.[0] ?? etag) !== etag || first + last === "") {
        expect([answer.status, answer.bytes]).toEqual([200, CONTENT]);
      } else if (part.length === 0) expect(answer.status).toBe(416);
      else expect([answer.status, answer.bytes]).toEqual([206, part]);
    },
  ),
);

fuzz(
  "metadata comes back as it was sent",
  60,
  fc.asyncProperty(
    textsOf([..."aZ0-_.!#$%&'*+^`|~", "__proto__"], 3),
    textsOf([...'a ,;"\\\t%é漢😀', "\ufeff", "\u00a0", "\u0085"]),
    async (name, inner) => {
      const value = `(${inner})`;
      const sent = Buffer.from(value).toString("latin1");
      const headers = { [`X-Meta-${name}`]: sent };
      const { metadata } = await ok(api.put(`${storage}/objects/b`, CONTENT, headers));
      expect(Object.entries(metadata)).toEqual([[name.toLowerCase(), value]]);
      const answer = await api.get(`${storage}/objects/b`);
      expect(answer.headers[`x-meta-${name.toLowerCase()}`]).toBe(sent);
    },
  ),
);

fuzz(
  "a signed URL works for any key, and not once its query is changed",
  80,
  fc.asyncProperty(
    textsOf([..."a/ %?#+&\\.é😀", "%2F"], 5),
    splices(textsOf([..."0af&=", "&max_bytes=9", "%30"], 2)),
    async (inner, change) => {
      const key = `k${inner}k`;
      const signed = await api.post(`${storage}/sign`, { key, method: "PUT", max_bytes: 20 });
      fc.pre(!/\/\.\.?\//.test(key));
      const { pathname, search } = new URL((await ok(signed)).url);
      const put = (query) => api.as().put(`${pathname}?${query}`, CONTENT);
      expect(await ok(put(search.slice(1)))).toMatchObject({ key });
      const changed = change(search.slice(1));
      if (`?${changed}` !== search) expect((await put(changed)).status).toBe(403);
    },
  ),
);

const queue = `${(await createPrimitive(api, "queue")).path}/queues/jobs`;
await ok(api.post(`${queue}/send`, { jobs: [{ body: 1 }] }));
const [{ receipt }] = (await ok(api.post(`${queue}/receive`, { lease: "1d" }))).data;

fuzz(
  "a changed receipt is refused or stale",
  100,
  fc.asyncProperty(splices(), async (change) => {
    fc.pre(change(receipt) !== receipt);
    const { status, body } = await api.post(`${queue}/ack`, { receipts: [change(receipt)] });
    if (status !== 400) expect(body).toEqual({ ok: [], stale: [change(receipt)] });
  }),
);

const PATTERNS = [
  "a",
  "^a",
  "b$",
  "^$",
  "a b",
  "a\\sb",
  "a.b",
  "[^a]b",
  "ab?a",
  "(ab)+ ",
  "é|😀",
  "ba*",
  "aa|b b",
  "^ab|ba$",
  "a{2}",
  "aé|éa",
  "éé",
  "(aa|ab)b?(a|b )",
  "ks|sk",
  "ab\\n?",
];

fuzz(
  "lines and searches agree with splitting the text",
  100,
  fc.asyncProperty(
    textsOf([..."aaabbbAÉ é😀ks\u212a\u017f\n\n", "\r\n"], 30),
    fc.constantFrom(1, 1, 1, 4000),
    fc.record({ first: fc.integer({ min: 1, max: 5 }), more: fc.nat(3) }),
    fc.record({ pattern: fc.constantFrom(...PATTERNS), ignore_case: fc.boolean() }),
    async (piece, repeats, { first, more }, search) => {
      const text = `${piece}${"-".repeat(repeats > 1 ? 300 : 0)}\n`.repeat(repeats) + piece;
      await ok(files.put("text", text));
      const lines = text.match(/[^\n]*\n|[^\n]+/g) ?? [];
      const excerpt = await files.text("text", `lines=${first}-${first + more}`);
      expect(excerpt).toBe(lines.slice(first - 1, first + more).join(""));

      const regex = new RegExp(search.pattern, search.ignore_case ? "iu" : "u");
      const expected = lines
        .map((line) => line.replace(/\r?\n$/, ""))
        .flatMap((line, index) => (regex.test(line) ? [`text:${index + 1}:${line}`] : []));
      const found = await files.grep({ ...search, limit: repeats > 1 ? 1000 : 2 });
      expect(found.join("\n")).toBe(expected.join("\n"));
    },
  ),
);

const memory = (await createPrimitive(api, "memory")).path;

fuzz(
  "any text is a query, and finds a memory that has the same text",
  80,
  fc.asyncProperty(
    fc.string({ unit: fc.oneof(mark, fc.string({ unit: "grapheme", maxLength: 3 })) }),
    async (noise) => {
      const thread = randomBytes(8).toString("hex");
      const text = `${noise} porto ${noise}`.toWellFormed();
      await ok(api.post(`${memory}/memories`, { memories: [{ text, thread }] }));
      const query = { query: `${noise} porto`, filter: { thread }, highlight: true };
      const [found] = (await ok(api.post(`${memory}/recall`, query))).data;
      expect(found.text).toBe(text);
      expect(found.highlights.map(([start, end]) => text.slice(start, end))).toContain("porto");
    },
  ),
);
