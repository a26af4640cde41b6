import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { download, sha256 } from "@/e2e/support/content";
import { Files } from "@/e2e/support/files";
import { snapshot } from "@/e2e/support/fixtures";
import { useServer } from "@/e2e/support/vitest";
import { MAX_INLINE_BYTES } from "@/lib/core/limits";

const { api } = await useServer();
const START = "a line\n".repeat(20_000);

test("appends to a large file add up, on both sides of each time that it is stored anew", async () => {
  const files = await Files.create(api, { log: START });
  let whole = START;
  for (const size of [0, 1, 10, MAX_INLINE_BYTES - 11, 1, 5, MAX_INLINE_BYTES + 1, 5]) {
    const text = `${size % 10}`.repeat(size);
    whole += text;
    const info = await ok(files.post("append", { path: "log", text }));
    expect(info).toMatchObject({ size: whole.length, sha256: sha256(whole) });
    expect(sha256(await files.text("log"))).toBe(sha256(whole));
  }
});

test("every way to read a file sees what was appended", async () => {
  const files = await Files.create(api, { log: `${START}half` });
  const before = await snapshot(api, files.primitive);
  await ok(files.post("append", { path: "log", text: "way\nend\n" }));
  const whole = `${START}halfway\nend\n`;
  const seam = START.length + 4;
  for (const [start, end] of [
    [0, 3],
    [seam - 2, seam - 1],
    [seam - 1, seam],
    [seam, seam + 1],
  ]) {
    const { text } = await api.get(files.url("log"), { range: `bytes=${start}-${end}` });
    expect(text).toBe(whole.slice(start, end! + 1));
  }
  expect(await files.text("log", "lines=20001-")).toBe("halfway\nend\n");
  expect(await files.grep({ pattern: "halfway" })).toEqual(["log:20001:halfway"]);
  expect(await files.text("log", `lines=20001-&snapshot=${before}`)).toBe("half");
  expect(gunzipSync(await download(api, `${files.path}/archive`)).includes(whole)).toBe(true);

  await ok(files.post("move", { from: "log", to: "moved" }));
  const edited = await ok(files.post("edit", { path: "moved", old: "halfway", new: "half" }));
  expect(edited.sha256).toBe(sha256(`${START}half\nend\n`));
});

test("appends and edits that arrive together all take effect", async () => {
  const marks = Array.from({ length: 12 }, (_, index) => `<${index}>`);
  const files = await Files.create(api, { log: marks.join("") + START });
  await Promise.all(
    marks.flatMap((mark) => [
      ok(files.post("append", { path: "log", text: `${mark.slice(1)}\n` })),
      ok(files.post("edit", { path: "log", old: mark, new: "" })),
    ]),
  );
  const text = await files.text("log");
  expect(text.startsWith(START)).toBe(true);
  const appended = text.slice(START.length).split("\n").slice(0, -1);
  expect(appended.sort()).toEqual(marks.map((mark) => mark.slice(1)).sort());
});
