import { mkdir, open, rm } from "node:fs/promises";
import { join } from "node:path";
import { ApiError } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import type { View } from "@/lib/history/view";
import { withHold } from "./content/blobs";
import { readData } from "./data";
import { liveTotals, sweepPrimitive } from "./expiry";
import { writeLarge } from "./large-write";
import { statsOf } from "./read";
import type { PrimitiveContext } from "./rows";
import type { PrimitiveStats } from "./schemas";
import { type Importer, typeNamed } from "./type-definition";
import { chunksOf, type Upload } from "./upload";

const SQLITE_HEADER = Buffer.from("SQLite format 3\0");

async function requireEmpty(view: View, now: number): Promise<void> {
  const { items, bytes } = await liveTotals(view, now);
  if (items === 0 && bytes === 0) return;
  throw new ApiError(
    "conflict",
    "this primitive holds data, and only an empty one takes an import",
  );
}

async function spool(upload: Upload, path: string, maxBytes: number): Promise<void> {
  const file = await open(path, "wx+", 0o600);
  try {
    for await (const chunk of chunksOf(upload, maxBytes)) await file.appendFile(chunk);
    const { buffer } = await file.read({ buffer: Buffer.alloc(SQLITE_HEADER.length), position: 0 });
    if (!buffer.equals(SQLITE_HEADER)) {
      throw new ApiError("invalid_request", "body: must be a SQLite file, sent as raw bytes");
    }
  } finally {
    await file.close();
  }
}

/** Fills an empty primitive from a SQLite file, whole or not at all. */
export async function importPrimitive(
  ctx: PrimitiveContext,
  upload: Upload,
): Promise<PrimitiveStats> {
  const { app, primitive } = ctx;
  const importer = typeNamed(app, primitive.type).import as Importer;
  await readData(ctx, requireEmpty);
  // The write checks again, and must not have a mass of expired items to count.
  for await (const _ of sweepPrimitive(app, primitive));
  const folder = join(app.tempDir, newId());
  await mkdir(folder);
  try {
    const path = join(folder, "upload.sqlite");
    await spool(upload, path, importer.maxBytes);
    return await withHold(app, async (hold) => {
      const fill = await importer.prepare({ app, primitive, path, hold });
      return writeLarge(ctx, { covers: "" }, async function* (draft) {
        // An earlier write of this commit may not have saved its totals yet.
        await draft.tx.saveCells();
        await requireEmpty(draft.head, draft.now);
        const { head, totals } = yield* fill(draft);
        return statsOf(app, primitive, head, totals);
      });
    });
  } finally {
    // With whatever SQLite put beside the file.
    await rm(folder, { recursive: true, force: true });
  }
}
