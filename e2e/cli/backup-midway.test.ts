// A server finishes a fold or a large write too quickly to be caught in one, so these are stepped
// by hand on a store with no background jobs.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { cliOutput } from "@/e2e/support/cli";
import { listAll, ok } from "@/e2e/support/client";
import { ownServer, PATIENTLY } from "@/e2e/support/vitest";
import { backUp } from "@/lib/backup/backup";
import { foldParentInto } from "@/lib/history/fold";
import { beginStage } from "@/lib/history/heads";
import { writeData } from "@/lib/primitives/data";
import { Draft } from "@/lib/primitives/draft";
import { forkPrimitive } from "@/lib/primitives/fork";
import { findSlot, putItem } from "@/lib/primitives/items";
import { loadPrimitive, type PrimitiveContext } from "@/lib/primitives/rows";
import { contextFor, withTempPrimitive } from "@/lib/testing/temp-primitive";
import { kv } from "@/lib/types/kv/definition";
import { contentOf } from "@/lib/types/kv/entries";
import { restoreAndStart } from "./backups";

const KEYS = ["a", "b", "c", "d", "e", "f"];

async function put(draft: Draft, keys: string[], body: string): Promise<void> {
  for (const key of keys) {
    await putItem(draft, await findSlot(draft, key), contentOf(key, body, null));
  }
}

/** Backs up a store of `KEYS` as `interrupt` leaves it, and uses the primitive that it returns. */
function expectWholeAfter(interrupt: (ctx: PrimitiveContext) => Promise<string>): Promise<void> {
  return withTempPrimitive(kv, Date.now, async (ctx) => {
    await writeData(ctx, {}, (draft) => put(draft, KEYS, "1"));
    const path = `/v1/primitives/${await interrupt(ctx)}`;
    const server = ownServer();
    const file = join(server.folder, "backup.tar");
    vi.stubEnv("PRIMITIVES_DATA_DIR", ctx.app.dataDir);
    onTestFinished(() => void vi.unstubAllEnvs());
    await writeFile(file, (await backUp(ctx)).content);

    const env = { PRIMITIVES_MASTER_KEY: ctx.app.masterKey.toString("hex") };
    const api = await restoreAndStart(server, file, env);
    const read = async () =>
      (await listAll(api, `${path}/keys?values=1`)).map(({ key, value }) => key + value).join(" ");
    expect(await read()).toBe("a1 b1 c1 d1 e1 f1");
    await ok(api.put(`${path}/keys/b`, { value: 3 }));
    await ok(api.delete(`${path}/keys/f`));
    const metrics = async () => (await api.get("/metrics")).text;
    await expect.poll(metrics, PATIENTLY).toContain("primitives_clean_up_lines 0\n");
    expect(await read()).toBe("a1 b3 c1 d1 e1");
    await cliOutput(server, ["check", "--deep", "--data", server.dataDir]);
  });
}

test("a large write that was staged is left out whole", () =>
  expectWholeAfter(async ({ app, primitive: { id, line } }) => {
    await app.store.write((tx) => beginStage(tx, line));
    await app.store.write(async (tx) => {
      const draft = await Draft.open(tx, app, await loadPrimitive(tx, id));
      await put(draft, ["a", "staged"], "2");
      await draft.saveUnpublished();
    });
    return id;
  }));

test("a fold that was under way is finished", () =>
  expectWholeAfter(async (ctx) => {
    const { primitive } = await contextFor(ctx, (await forkPrimitive(ctx, {})).id);
    const fold = foldParentInto(ctx.app.store, primitive.line, { rows: 3, ms: 60_000 });
    expect((await fold.next()).done).toBe(false);
    return primitive.id;
  }));
