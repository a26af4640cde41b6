import { join } from "node:path";
import { pino } from "pino";
import { createPrimitive } from "@/lib/primitives/create";
import { loadPrimitive, type PrimitiveContext } from "@/lib/primitives/rows";
import { registerTypes, type TypeDefinition } from "@/lib/primitives/type-definition";
import { FolderBlobs } from "@/lib/store/blobs/folder-blobs";
import type { App } from "@/lib/workspace/app";
import { type Context, callerOfId } from "@/lib/workspace/callers";
import { ensureAccountKey, openWorkspace } from "@/lib/workspace/first-start";
import { withTempStore } from "./temp-store";

export async function contextFor(ctx: Context, id: string): Promise<PrimitiveContext> {
  return { ...ctx, primitive: await ctx.app.store.read((tx) => loadPrimitive(tx, id)) };
}

/** Runs a test on a new primitive in a real store, with no server, and with the test's own clock. */
export function withTempPrimitive<T>(
  type: TypeDefinition,
  now: () => number,
  work: (ctx: PrimitiveContext) => Promise<T>,
): Promise<T> {
  return withTempStore(async (store, folder) => {
    const app: App = {
      store,
      blobs: new FolderBlobs(join(folder, "blobs")),
      log: pino({ level: "silent" }),
      now,
      dataDir: folder,
      tempDir: folder,
      workersDir: "dist",
      masterKey: Buffer.alloc(32),
      environmentKey: undefined,
      stopping: new AbortController().signal,
      services: new Map(),
    };
    registerTypes(app, [type]);
    await openWorkspace(app);
    const account = await ensureAccountKey(app);
    const caller = await store.read((tx) => callerOfId(tx, account.id, now()));
    const ctx = { app, caller, action: "test" };
    const { id } = await createPrimitive(ctx, { type: type.name, name: "test", group: "default" });
    return work(await contextFor(ctx, id));
  });
}
