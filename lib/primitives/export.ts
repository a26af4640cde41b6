import { open, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { rateLimited } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { keyAfter } from "@/lib/core/key-order";
import { MAX_RUNNING_EXPORTS, MIB } from "@/lib/core/limits";
import type { Pin } from "@/lib/history/pins";
import { defineService } from "@/lib/workspace/app";
import { recordAudit } from "@/lib/workspace/audit";
import { writeAs } from "@/lib/workspace/callers";
import { leaseData } from "./data";
import { type Item, scanItems } from "./items";
import { whilePinned } from "./pinned";
import { loadPrimitive, type PrimitiveContext } from "./rows";
import { type ExportJob, typeNamed } from "./type-definition";

const ITEMS_PER_READ = 500;
const BYTES_PER_READ = 2 * MIB;

const running = defineService("exports", () => ({ count: 0 }));

export interface ExportedFile {
  filename: string;
  size: number;
  /** Read it to the end or destroy it: the export counts as running until it closes. */
  content: Readable;
}

/** Every item of a pinned view with its body, in small batches with a pause after each. */
export async function* pinnedItems<Attrs>(
  { read, now, signal }: Pick<ExportJob, "read" | "now" | "signal">,
  prefix = "",
): AsyncGenerator<Item<Attrs>[]> {
  for (let start = ""; ; await setImmediate(undefined, { signal })) {
    const batch = await read(async (view) => {
      const items: Item<Attrs>[] = [];
      let bytes = 0;
      const range = { prefix, start, bodies: true, expect: ITEMS_PER_READ };
      for await (const item of scanItems<Attrs>(view, range, now)) {
        bytes += item.body?.length ?? 0;
        if (items.push(item) === ITEMS_PER_READ || bytes >= BYTES_PER_READ) break;
      }
      return items;
    });
    const last = batch.at(-1);
    if (!last) return;
    yield batch;
    start = keyAfter(last.key);
  }
}

/** Records an export in the audit log, and pins the data for `whilePinned`. */
export function pinForExport(
  ctx: PrimitiveContext,
  targets?: string[],
): Promise<Pick<ExportJob, "primitive" | "now"> & { lease: Pin }> {
  const { app } = ctx;
  return writeAs(ctx, async (tx) => {
    const primitive = await loadPrimitive(tx, ctx.primitive.id);
    await recordAudit(tx, ctx, { primitive, targets });
    const lease = await leaseData(tx, ctx);
    return { primitive, lease, now: app.now() };
  });
}

async function writeExport(
  ctx: PrimitiveContext,
  path: string,
  signal: AbortSignal,
): Promise<void> {
  const { app } = ctx;
  const { primitive, lease, now } = await pinForExport(ctx);
  await whilePinned(app, lease, async (read) =>
    typeNamed(app, primitive.type).export?.({ app, primitive, read, now, path, signal }),
  );
}

export async function exportPrimitive(
  ctx: PrimitiveContext,
  signal: AbortSignal,
): Promise<ExportedFile> {
  const exports = running(ctx.app);
  if (exports.count >= MAX_RUNNING_EXPORTS) {
    throw rateLimited(`${MAX_RUNNING_EXPORTS} exports are already running`);
  }
  exports.count++;
  const path = join(ctx.app.tempDir, `${newId()}.sqlite`);
  const finish = (): void => {
    exports.count--;
    rm(path, { force: true }).catch((error) =>
      ctx.app.log.warn({ err: error }, "export left a file"),
    );
  };
  try {
    await writeExport(ctx, path, signal);
    const file = await open(path);
    const { size } = await file.stat();
    const content = file.createReadStream({ highWaterMark: MIB }).once("close", finish);
    return { filename: `${ctx.primitive.group_name}-${ctx.primitive.name}.sqlite`, size, content };
  } catch (error) {
    finish();
    throw error;
  }
}
