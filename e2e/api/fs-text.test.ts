import { describe, expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { Files } from "@/e2e/support/files";
import { expectError, useServer } from "@/e2e/support/vitest";
import { MAX_EDIT_BYTES, MAX_GREP_LINE_BYTES, MAX_GREP_TEXT_CHARS, MIB } from "@/lib/core/limits";

const { api } = await useServer();

/** About 3 MB, so that it is a blob and is read in several chunks. */
const LONG = Array.from({ length: 200_000 }, (_, index) => `líne ${index + 1} é\n`).join("");

describe("edit", () => {
  test.each([
    ["\ufeffa\r\nb\nc\rd", { old: "b", new: "B" }, "\ufeffa\r\nB\nc\rd"],
    ["a.*b", { old: ".*", new: "$& $1 $$" }, "a$& $1 $$b"],
    ["😀 x 😀", { old: "😀", new: "é", all: true }, "é x é"],
    ["aaa", { old: "a", new: "aa", all: true }, "aaaaaa"],
    ["gone", { old: "gone", new: "" }, ""],
  ])("%j with %j", async (before, edit, after) => {
    const files = await Files.create(api, { a: before });
    const { size } = await ok(files.post("edit", { path: "a", ...edit }));
    expect([await files.text("a"), size]).toEqual([after, Buffer.byteLength(after)]);
  });

  test.each([
    ["abc", { old: "x" }, "409 conflict", "does not contain"],
    ["a\r\nb", { old: "a\nb" }, "409 conflict", "\\r\\n"],
    ["a a a", { old: "a" }, "409 conflict", "3 times"],
    ["aaa", { old: "aa" }, "409 conflict", "2 times"],
    ["abc", { old: "" }, "400 invalid_request", "old"],
    [Buffer.from("café", "latin1"), { old: "c" }, "400 invalid_request", "UTF-8"],
    [
      "a".repeat(99),
      { old: "a", new: "b".repeat(1e6), all: true },
      "413 payload_too_large",
      "over",
    ],
  ])("refusal %#", async (before, edit, error, message) => {
    const files = await Files.create(api, { a: before });
    await expectError(files.post("edit", { path: "a", new: "", ...edit }), error, message);
    expect((await ok(files.post("stat", { path: "a" }))).version).toBe(1);
  });

  test("takes a file at its limit, and none past it", async () => {
    const full = Buffer.alloc(MAX_EDIT_BYTES, "a").fill("b", 0, 1);
    const files = await Files.create(api, { full });
    await ok(files.post("edit", { path: "full", old: "b", new: "c" }));
    await ok(files.post("append", { path: "full", text: "a" }));
    const edit = files.post("edit", { path: "full", old: "c", new: "" });
    await expectError(edit, "413 payload_too_large");
  });
});

test.each([0, 65_500])("edits and appends at once lose nothing, from %i bytes", async (size) => {
  const numbers = Array.from({ length: 20 }, (_, index) => index);
  const start = " ".repeat(size) + numbers.map((index) => `<${index}>`).join("");
  const files = await Files.create(api, { log: start });
  await Promise.all(
    numbers.flatMap((index) => [
      ok(files.post("append", { path: "log", text: `\n${index}` })),
      ok(files.post("edit", { path: "log", old: `<${index}>`, new: "." })),
    ]),
  );
  const [edited, ...appended] = (await files.text("log")).trimStart().split("\n");
  expect(edited).toBe(".".repeat(20));
  expect(appended.map(Number).sort((a, b) => a - b)).toEqual(numbers);
});

test("lines selects by line, in a small file and a large one", async () => {
  const files = await Files.create(api, { short: "a\r\nb\n\nd", long: LONG });
  for (const [lines, text] of Object.entries({
    1: "a\r\n",
    "2-3": "b\n\n",
    "3-": "\nd",
    "4-9": "d",
    5: "",
  })) {
    expect(await files.text("short", `lines=${lines}`)).toBe(text);
  }
  const expected = LONG.split(/(?<=\n)/)
    .slice(49_999, 150_000)
    .join("");
  expect((await files.text("long", "lines=50000-150000")) === expected).toBe(true);
  for (const lines of ["0-1", "3-2", "-4", "a"]) {
    await expectError(
      api.get(files.url("short", `lines=${lines}`)),
      "400 invalid_request",
      "lines",
    );
  }
});

describe("grep", async () => {
  const files = await Files.create(api, {
    "a.txt": "\ufeffOne\r\ntwo (2)\r\n\r\nÉté",
    binary: "one\0",
    "latin1.txt": Buffer.from("café one\n", "latin1"),
    "src/b.ts": "one\none\n",
  });

  test.each([
    [{ pattern: "one" }, ["latin1.txt:1:caf\ufffd one", "src/b.ts:1:one", "src/b.ts:2:one"]],
    [{ pattern: "^one$", ignore_case: true, glob: "*.txt" }, ["a.txt:1:One"]],
    [{ pattern: "^été$", ignore_case: true }, ["a.txt:4:Été"]],
    [{ pattern: "ÉTÉ", ignore_case: true }, ["a.txt:4:Été"]],
    [{ pattern: "\\Atwo.*\\)\\z" }, ["a.txt:2:two (2)"]],
    [{ pattern: "^$" }, ["a.txt:3:"]],
    [{ pattern: "(2", literal: true }, ["a.txt:2:two (2)"]],
    [{ pattern: ".", dir: "src" }, ["src/b.ts:1:one", "src/b.ts:2:one"]],
    [{ pattern: "one\\sone" }, []],
  ])("%j", async (search, expected) => {
    expect(await files.grep(search)).toEqual(expected);
    expect(await files.grep({ ...search, limit: 1 })).toEqual(expected);
  });

  test("pages through a large file", async () => {
    const large = await Files.create(api, { long: LONG });
    const lines = Array.from({ length: 20 }, (_, index) => (index + 1) * 10_000);
    expect(await large.grep({ pattern: "0000 é$", limit: 7 })).toEqual(
      lines.map((line) => `long:${line}:líne ${line} é`),
    );
  });

  test("a pattern that would backtrack for ever is answered, and a long line is cut", async () => {
    const wide = await Files.create(api, { wide: `${"a".repeat(100_000)}!${"a".repeat(9000)}?` });
    expect(await wide.grep({ pattern: "^(a+)+$" })).toEqual([]);
    const [match] = (await ok(wide.post("grep", { pattern: "!" }))).data;
    expect(match).toMatchObject({ line: 1, truncated: true, text: expect.stringContaining("a!a") });
    expect(match.text).toHaveLength(MAX_GREP_TEXT_CHARS);
  });

  test("the places where a long line is cut for searching are no ends of words or lines", async () => {
    const wide = await Files.create(api, { wide: `${"ab".repeat(10_000)} ab` });
    for (const pattern of ["^(ab)+ ab.", "\\b(ab)+ ab.", "abab$", "[b]\\bab", "^abab\\b"]) {
      expect(await wide.grep({ pattern }), pattern).toEqual([]);
    }
    expect(await wide.grep({ pattern: "^(ab)+ ab$" })).toHaveLength(1);
    expect((await wide.grep({ pattern: "\\bab\\b" }))[0]).toMatch(/ab ab$/);
  });

  test("a line that is searched in parts is still one line", async () => {
    const huge = await Files.create(api, {
      a: `!${" ".repeat(MAX_GREP_LINE_BYTES + 2 * MIB)}!\n!`,
    });
    const { data } = await ok(huge.post("grep", { pattern: "!" }));
    expect(data.map(({ line }) => line)).toEqual([1, 2]);
  });

  test.each(["(", "(?=a)", "(a)\\1", "(a{1000}){1000}"])("%s is refused", async (pattern) => {
    await expectError(
      files.post("grep", { pattern, glob: "none" }),
      "400 invalid_request",
      "pattern",
    );
  });
});
