// Damaged files: each is refused with nothing written, or else can be read back.
import { execFileSync } from "node:child_process";
import { hash } from "node:crypto";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { download } from "@/e2e/support/content";
import { drivers } from "@/e2e/support/drivers";
import { Files } from "@/e2e/support/files";
import { createPrimitive } from "@/e2e/support/fixtures";
import { ROOT } from "@/e2e/support/server";
import { useServer } from "@/e2e/support/vitest";
import { corruptions } from "./awkward";
import { faultOfError } from "./described";
import { fuzz } from "./runs";

const { api, folder } = await useServer();

const TREE = { a: "one", [`${"long/".repeat(30)}é`]: "two".repeat(300), empty: "", z: "three" };
for (const [path, text] of Object.entries(TREE)) {
  mkdirSync(dirname(join(folder, "tree", path)), { recursive: true });
  writeFileSync(join(folder, "tree", path), text);
}
const tars = ["gnu", "pax", "ustar"].map((format) =>
  execFileSync("tar", ["-cb1", `--format=${format}`, ...Object.keys(TREE)], {
    cwd: join(folder, "tree"),
  }),
);

/** What the archive unpacks to, or nothing if it is refused. */
async function unpacked(archive: Buffer) {
  const files = await Files.create(api);
  const { status, body } = await api.put(`${files.path}/archive`, archive);
  if (status === 200) return files.contents();
  expect(faultOfError(body, status), body.error.message).toBeUndefined();
  expect(await files.list()).toEqual([]);
}

/** So that a change to a header gets past its checksum. */
function resealed(tar: Buffer) {
  for (let at = 0; at + 512 <= tar.length; at += 512) {
    if (tar.toString("latin1", at + 257, at + 262) !== "ustar") continue;
    const sum = tar
      .fill(" ", at + 148, at + 156)
      .subarray(at, at + 512)
      .reduce((all, byte) => all + byte, 0);
    tar.write(`${sum.toString(8).padStart(6, "0")}\0`, at + 148);
  }
  return tar;
}

test.each([0xf1, 0x81, 0xff, 0x80])(
  "a tar whose first size starts with byte %i is refused",
  async (byte) => {
    expect(await unpacked(resealed(Buffer.from(tars[2]!).fill(byte, 124, 125)))).toBeUndefined();
  },
);

fuzz(
  "a tar with any damage is refused or unpacked",
  150,
  fc.asyncProperty(fc.constantFrom(...tars), corruptions(512), async (tar, corrupt) => {
    await unpacked(resealed(corrupt(tar)));
  }),
);

fuzz(
  "a tar that is cut short, or a damaged tar.gz, never passes for a whole one",
  80,
  fc.asyncProperty(
    fc.constantFrom(...tars),
    fc.oneof(
      fc.nat(20).map((blocks) => (tar) => tar.subarray(0, blocks * 512)),
      corruptions(512).map((corrupt) => (tar) => corrupt(gzipSync(tar))),
    ),
    async (tar, damage) => {
      expect((await unpacked(damage(tar))) ?? TREE).toEqual(TREE);
    },
  ),
);

for (const driver of drivers.filter(({ readExport }) => readExport)) {
  const source = await createPrimitive(api, driver.type);
  for (const name of ["one", "two"]) await ok(driver.write(api, source.path, name, name.repeat(9)));
  const file = await download(api, `${source.path}/export`);
  const pageBytes = file.readUInt16BE(16);

  fuzz(
    `a damaged ${driver.type} export is refused, or imported and exported again`,
    60,
    fc.asyncProperty(corruptions(pageBytes), async (corrupt) => {
      const { path } = await createPrimitive(api, driver.type);
      const { status, body } = await api.post(`${path}/import`, corrupt(file));
      if (status === 200) return void (await download(api, `${path}/export`));
      expect(faultOfError(body, status), body.error.message).toBeUndefined();
      expect(await ok(api.get(`${path}/stats`))).toMatchObject({ items: 0, size_bytes: 0 });
    }),
  );
}

const { restore } = await import(join(ROOT, "dist/maintenance.js"));
const backup = await download(api, "/v1/backup");
const CHECKSUM_BYTES = 72;

/** Whether the archive is restored. If not, the folder must still take a sound one. */
async function restores(archive: Buffer) {
  const scratch = mkdtempSync(join(folder, "restore-"));
  const attempt = (bytes, target) => {
    writeFileSync(join(scratch, "archive"), bytes);
    return restore(join(scratch, target), join(scratch, "archive"));
  };
  const failure = await attempt(archive, "data").then(
    () => undefined,
    (error) => error,
  );
  if (failure) {
    expect(failure).toBeInstanceOf(Error);
    // A copy, since this process keeps its lock on the folder.
    mkdirSync(join(scratch, "data"), { recursive: true });
    cpSync(join(scratch, "data"), join(scratch, "copy"), { recursive: true });
    await attempt(backup, "copy");
  }
  rmSync(scratch, { recursive: true });
  return !failure;
}

fuzz(
  "a damaged backup is refused, and even with a new checksum leaves its target whole or empty",
  15,
  fc.asyncProperty(corruptions(512), async (corrupt) => {
    const damaged = corrupt(backup);
    expect(await restores(damaged)).toBe(damaged.equals(backup));
    const tar = resealed(corrupt(backup.subarray(0, -CHECKSUM_BYTES)));
    await restores(Buffer.concat([tar, Buffer.from(`sha256 ${hash("sha256", tar)}\n`)]));
  }),
);
