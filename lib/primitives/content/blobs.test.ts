import { randomBytes } from "node:crypto";
import { expect, test, vi } from "vitest";
import { MINUTE_MS } from "@/lib/core/limits";
import { insertLooseBlob } from "@/lib/store/queries/blobs";
import { withTempPrimitive } from "@/lib/testing/temp-primitive";
import { kv } from "@/lib/types/kv/definition";
import type { App } from "@/lib/workspace/app";
import { BlobHold, KEEP_MS, reclaimBlobs, renewHolds, TAKE_OVER_MS, withHold } from "./blobs";
import { storeContent } from "./write";

const BYTES = randomBytes(100_000);
const upload = async (hold: BlobHold) => (await storeContent(hold, [BYTES])).sha256;

/** Two servers with one clock. The second runs clean-up, and knows nothing of the first's holds. */
function withTwoServers(work: (pair: ReturnType<typeof pairOf>) => Promise<void>) {
  const clock = { now: 1 };
  return withTempPrimitive(
    kv,
    () => clock.now,
    ({ app }) => work(pairOf(app, clock)),
  );
}

function pairOf(app: App, clock: { now: number }) {
  const store = Object.defineProperty(app.store, "isShared", { value: true });
  const server = (): App => ({ ...app, store, services: new Map() });
  const [first, second] = [server(), server()];
  async function cleanUp() {
    for await (const _ of reclaimBlobs(second));
  }
  return {
    first,
    clock,
    cleanUp,
    has: async (hash: string) => (await app.blobs.size(hash)) !== undefined,
    async pass(ms: number, eachStep?: () => Promise<unknown>) {
      for (const end = clock.now + ms; clock.now <= end; clock.now += 5 * MINUTE_MS) {
        await cleanUp();
        await eachStep?.();
      }
    },
  };
}

test("a hold keeps a blob from another server's clean-up, until its own server dies", () =>
  withTwoServers(async ({ first, has, pass }) => {
    const hash = await upload(new BlobHold(first));
    await pass(3 * KEEP_MS, () => renewHolds(first));
    expect(await has(hash)).toBe(true);
    await pass(KEEP_MS);
    expect(await has(hash)).toBe(false);
  }));

test("a blob outlasts its last record, for the downloads that found it", () =>
  withTwoServers(async ({ first, has, pass }) => {
    const hash = await withHold(first, upload);
    await pass(0.75 * KEEP_MS);
    await first.store.write((tx) => tx.run(insertLooseBlob, { hash }));
    await pass(0.75 * KEEP_MS);
    expect(await has(hash)).toBe(true);
    await pass(0.5 * KEEP_MS);
    expect(await has(hash)).toBe(false);
  }));

test("after a long outage, clean-up waits for holds to be renewed", () =>
  withTwoServers(async ({ first, clock, has, pass, cleanUp }) => {
    const hash = await upload(new BlobHold(first));
    await cleanUp();
    clock.now += 2 * KEEP_MS;
    await pass(KEEP_MS, () => renewHolds(first));
    expect(await has(hash)).toBe(true);
  }));

test("an upload waits for a removal of the same content, even one that broke off", () =>
  withTwoServers(async ({ first, clock, has, pass, cleanUp }) => {
    const hash = await withHold(first, upload);
    vi.spyOn(first.blobs, "remove").mockRejectedValueOnce(new Error("away"));
    await expect(pass(2 * KEEP_MS)).rejects.toThrow("away");
    await cleanUp();
    await expect(withHold(first, upload)).rejects.toThrow("is being removed");
    clock.now += TAKE_OVER_MS;
    const uploading = withHold(first, upload);
    await cleanUp();
    await uploading;
    await cleanUp();
    expect(await has(hash)).toBe(true);
  }));

test("a blob that cannot be removed does not keep the others", () =>
  withTempPrimitive(kv, Date.now, async ({ app }) => {
    Object.defineProperty(app.store, "isShared", { value: false });
    const hashes = Array.from({ length: 120 }, (_, index) => `${index}`);
    await app.store.write((tx) =>
      tx.runEach(
        insertLooseBlob,
        hashes.map((hash) => ({ hash })),
      ),
    );
    const removed: string[] = [];
    vi.spyOn(app.blobs, "remove").mockImplementation(async (hash) => {
      if (hash === "0") throw new Error("not allowed");
      removed.push(hash);
    });
    const cleanUp = async () => {
      for await (const _ of reclaimBlobs(app));
    };
    await expect(cleanUp()).rejects.toThrow("not allowed");
    expect(removed).toEqual(hashes.slice(1));
  }));
