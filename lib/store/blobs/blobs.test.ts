import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterAll, describe, expect, test } from "vitest";
import { sha256 } from "@/e2e/support/content";
import { earlyRefuser } from "@/e2e/support/early-refuser";
import { startRelay } from "@/e2e/support/relay";
import { newBlobUrl, startS3 } from "@/e2e/support/s3";
import { MIB } from "@/lib/core/limits";
import type { BlobStore } from "./blob-store";
import { openBlobs } from "./open-blobs";
import { s3Settings } from "./s3-url";

const s3 = await startS3();
const scratch = mkdtempSync(join(tmpdir(), "primitives-"));
// On Linux, a file system of its own.
const elsewhere = mkdtempSync(join(process.platform === "linux" ? "/dev/shm" : tmpdir(), "blobs-"));
afterAll(async () => {
  await s3.dispose();
  for (const folder of [scratch, elsewhere]) rmSync(folder, { recursive: true });
});

async function put(blobs: BlobStore, bytes: Buffer) {
  const file = join(scratch, randomBytes(8).toString("hex"));
  writeFileSync(file, bytes);
  await blobs.put(sha256(bytes), file);
  return sha256(bytes);
}

describe.each([
  ["the data folder", undefined],
  ["a shared folder", `file://${elsewhere}`],
  ["a bucket", newBlobUrl(s3.endpoint)],
])("in %s", (_, url) => {
  test.each([1, 70_000, 8 * MIB, 16 * MIB + 1])("%i bytes come back as they were", async (size) => {
    const blobs = await openBlobs(url, scratch);
    const bytes = randomBytes(size);
    const hash = await put(blobs, bytes);
    await put(blobs, bytes);
    expect(await blobs.size(hash)).toBe(size);
    const end = size - 1;
    for (const range of [
      { start: 0, end },
      { start: end, end },
      { start: end >> 2, end: end >> 1 },
    ]) {
      const expected = bytes.subarray(range.start, range.end + 1);
      expect(sha256(await buffer(blobs.read(hash, range)))).toBe(sha256(expected));
    }
    await blobs.remove(hash);
    await blobs.remove(hash);
    expect(await blobs.size(hash)).toBeUndefined();
    const error = await buffer(blobs.read(hash, { start: 0, end })).catch((error) => error);
    expect(error.code ?? error.name).toMatch(/^(ENOENT|NoSuchKey)$/);
  });
});

test("a start removes the copies of old crashes, and none that may be under way", async () => {
  const folder = mkdtempSync(join(scratch, "shared-"));
  for (const name of ["old", "new"]) writeFileSync(join(folder, `${name}.partial`), "");
  utimesSync(join(folder, "old.partial"), 0, 0);
  await openBlobs(`file://${folder}`, scratch);
  expect(readdirSync(folder)).toEqual(["new.partial"]);
});

test("a download from a bucket goes on where its connection broke", async () => {
  const relay = await startRelay(s3.endpoint);
  const blobs = await openBlobs(newBlobUrl(relay.url), scratch);
  const bytes = randomBytes(24 * MIB);
  const download = blobs.read(await put(blobs, bytes), { start: 0, end: bytes.length - 1 });
  await once(download, "readable");
  relay.cut();
  expect(sha256(await buffer(download))).toBe(sha256(bytes));
});

test("uploads that a service refuses unread fail, and throw nowhere else", async () => {
  const blobs = await openBlobs(newBlobUrl(await earlyRefuser()), scratch);
  const bytes = Buffer.alloc(7 * MIB);
  const uploads = Array.from({ length: 12 }, () => put(blobs, bytes).catch(({ code }) => code));
  expect(new Set(await Promise.all(uploads))).toEqual(new Set(["unavailable"]));
});

test.each([
  ["/mnt/blobs", "must be s3://bucket/prefix or file:///"],
  ["file://mnt/blobs", "must be s3://bucket/prefix or file:///"],
  ["s3://id:hush/hush@bucket", "percent-encoded"],
  ["s3://id:hush%@bucket", "percent-encoded"],
  ["s3://id:hush@localhost:9000/bucket", "must name a bucket"],
  ["s3://id@bucket", "needs credentials"],
  ["s3://id:hush@bucket?endpoint=localhost:9000", "not an http or https URL"],
  ["s3://id:hush@bucket?pathstyle=true", "takes only the options"],
  [`s3://id:hush@primitives?endpoint=${s3.endpoint}`, /s3:\/\/primitives\/: .*Access Key/],
  [`s3://S3RVER:S3RVER@absent/a?endpoint=${s3.endpoint}`, /absent\/a\/: .*bucket does not exist/],
])("%s is refused", async (url, message) => {
  const error = await openBlobs(url, scratch).catch((error) => error);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain("hush");
});

test.runIf(s3.checksSignatures)("a wrong secret is refused", async () => {
  const url = `s3://S3RVER:hush@primitives?endpoint=${s3.endpoint}`;
  const error = await openBlobs(url, scratch).catch((error) => error);
  expect(error.message).toMatch(/signature/);
  expect(error.message).not.toContain("hush");
});

test("the URL comes before the usual variables", () => {
  const env = {
    AWS_ACCESS_KEY_ID: "id",
    AWS_SECRET_ACCESS_KEY: "secret",
    AWS_SESSION_TOKEN: "token",
    AWS_REGION: "eu-west-1",
  } as unknown as NodeJS.ProcessEnv;
  expect(s3Settings(new URL("s3://bucket"), env)).toEqual({
    bucket: "bucket",
    prefix: "",
    region: "eu-west-1",
    forcePathStyle: false,
    credentials: { accessKeyId: "id", secretAccessKey: "secret", sessionToken: "token" },
  });
  const url = "s3://a:b%2F+c@bucket/my blobs//x/?region=auto&endpoint=http://localhost:9000";
  expect(s3Settings(new URL(url), env)).toEqual({
    bucket: "bucket",
    prefix: "my blobs/x/",
    endpoint: "http://localhost:9000",
    region: "auto",
    forcePathStyle: true,
    credentials: { accessKeyId: "a", secretAccessKey: "b/+c" },
  });
  expect(() => s3Settings(new URL("s3://bucket"), {} as typeof env)).toThrow("needs credentials");
});
