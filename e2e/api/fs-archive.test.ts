import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { linkSync, mkdirSync, statSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { pack } from "tar-stream";
import { describe, expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { download, tarOf } from "@/e2e/support/content";
import { Files } from "@/e2e/support/files";
import { requireProgram } from "@/e2e/support/packages";
import { expectError, useServer } from "@/e2e/support/vitest";
import { MAX_ARCHIVE_BYTES, MAX_ARCHIVE_ENTRIES, MIB } from "@/lib/core/limits";

requireProgram("bsdtar", "libarchive-tools");
requireProgram("git");
const { api, folder } = await useServer();

function shell(script: string, cwd: string, input?: Buffer): Buffer {
  const env = { ...process.env, LC_ALL: "C.UTF-8" };
  return execFileSync("sh", ["-ec", script], { cwd, input, env, maxBuffer: 64 * MIB });
}

function newFolder(name: string): string {
  mkdirSync(join(folder, name));
  return join(folder, name);
}

describe("what real programs pack", () => {
  const tree = newFolder("tree");
  const contents = {
    "run.sh": "#!/bin/sh\r\n",
    empty: "",
    "naïve 日本/😀 file.txt": "é",
    [`${"long-name/".repeat(20)}${"x".repeat(120)}`]: "deep",
    "large.bin": randomBytes(300_000),
  };
  for (const [path, content] of Object.entries(contents)) {
    mkdirSync(dirname(join(tree, path)), { recursive: true });
    writeFileSync(join(tree, path), content, { mode: path === "run.sh" ? 0o755 : 0o644 });
  }
  symlinkSync("../outside", join(tree, "link"));
  const git = "git --git-dir=../tree.git --work-tree=. -c user.name=a -c user.email=a@example.com";
  shell(`${git} init -q; ${git} add .; ${git} commit -qm a`, tree);

  test.each([
    "tar -c .",
    "tar -cz --format=posix *",
    "bsdtar -czf - .",
    "bsdtar -cf - --format=gnutar .",
    "git --git-dir=../tree.git archive HEAD",
    "git --git-dir=../tree.git archive --format=tar.gz HEAD",
  ])("%s loads, and comes back the same", async (command) => {
    const files = await Files.create(api, { outside: "" });
    const url = `${files.path}/archive?dir=in/here`;
    expect(await ok(api.put(url, shell(command, tree)))).toEqual({
      files: 5,
      skipped: ["in/here/link"],
    });
    const back = newFolder(files.primitive.id);
    shell(`tar -xz; diff -r -x link . ${tree}`, back, await download(api, url));
    const isExecutable = (name: string) => (statSync(join(back, name)).mode & 0o100) !== 0;
    expect(["run.sh", "empty"].map(isExecutable)).toEqual([true, false]);
  });

  test("hard links and pipes are skipped, and empty directories are kept", async () => {
    const odd = newFolder("odd");
    shell("echo a > a; mkfifo pipe; mkdir -p d/empty", odd);
    linkSync(join(odd, "a"), join(odd, "b"));
    const files = await Files.create(api);
    const unpacked = await ok(api.put(`${files.path}/archive`, shell("tar -c a b pipe d", odd)));
    expect(unpacked).toEqual({ files: 1, skipped: ["b", "pipe"] });
    expect(await files.list()).toEqual(["a", "d/", "d/empty/"]);
    expect(`${shell("tar -tz", odd, await download(api, `${files.path}/archive`))}`).toBe(
      "a\nd/empty/\n",
    );
  });
});

describe("a bad archive changes nothing", async () => {
  const files = await Files.create(api, { kept: "before", "dir/file": "" });
  const good = { name: "kept", content: randomBytes(100_000) };
  const whole = await tarOf([good]);

  async function refuses(archive: Buffer | string, error: string, message: string) {
    await expectError(api.put(`${files.path}/archive`, archive), error, message);
    expect(await files.contents()).toEqual({ kept: "before", "dir/file": "" });
  }

  test.each([
    ["../up", "400 invalid_request", "would leave"],
    ["a/../../up", "400 invalid_request", "would leave"],
    ["/root", "400 invalid_request", "would leave"],
    ["new\nline", "400 invalid_request", "control"],
    ["x".repeat(1025), "400 invalid_request", "1024 bytes"],
    ["kept/below", "409 conflict", "is a file"],
    ["dir", "409 conflict", "is a directory"],
  ])("entry %#", async (name, error, message) =>
    refuses(await tarOf([good, { name }]), error, message),
  );

  test.each([
    ["nothing", ""],
    ["text", "not an archive"],
    ["noise", Buffer.alloc(5000, "noise")],
    ["a tar cut short", whole.subarray(0, 50_000)],
    ["a tar.gz cut short", gzipSync(whole).subarray(0, -4)],
    ["a tar.gz with a wrong checksum", gzipSync(whole).fill(1, gzipSync(whole).length - 8)],
  ])("%s", (_, archive) => refuses(archive, "400 invalid_request", "tar or tar.gz"));

  test("a name that is not UTF-8, or a sparse file", async () => {
    const odd = newFolder("unreadable");
    writeFileSync(Buffer.from(`${odd}/caf\xe9`, "latin1"), "");
    await refuses(shell("tar -c caf*", odd), "400 invalid_request", "UTF-8");
    writeFileSync(join(odd, "holes"), "a");
    truncateSync(join(odd, "holes"), MIB);
    for (const format of ["gnu", "posix"]) {
      await refuses(
        shell(`tar -cS --format=${format} holes`, odd),
        "400 invalid_request",
        "sparse",
      );
    }
  });

  test("one that unpacks to too much", async () => {
    async function headerFor(size: number): Promise<Buffer> {
      const tar = pack();
      tar.entry({ name: "zeros", size }).write(Buffer.alloc(Math.min(size, 1)));
      for await (const header of tar) return header as Buffer;
      throw new Error("no header");
    }
    await refuses(await headerFor(MAX_ARCHIVE_BYTES + 1), "413 payload_too_large", "bytes");
    const zeros = Array(4000).fill(gzipSync(Buffer.alloc(MIB)));
    const bomb = Buffer.concat([gzipSync(await headerFor(4000 * MIB)), ...zeros]);
    await refuses(bomb, "413 payload_too_large", "200 times");
    const empty = await headerFor(0);
    const crowd = Buffer.alloc(empty.length * (MAX_ARCHIVE_ENTRIES + 1), empty);
    await refuses(gzipSync(crowd, { level: 1 }), "413 payload_too_large", "entries");
  });
});

test("a download shows one moment, however slowly it is read", async () => {
  const [a, z] = [randomBytes(20 * MIB), randomBytes(100_000)];
  const files = await Files.create(api, { "d/a": a, "d/z": z });
  const response = await api.open("GET", `${files.path}/archive?dir=d`);
  expect(response.headers["content-disposition"]).toBe('attachment; filename="d.tar.gz"');
  await ok(api.delete(files.url("d", "recursive")));
  expect(shell("tar -xzO", folder, await buffer(response)).equals(Buffer.concat([a, z]))).toBe(
    true,
  );
  await expectError(api.get(`${files.path}/archive?dir=d`), "404 not_found");
});
