import { z } from "zod";
import { ApiError, quote } from "@/lib/core/errors";
import { key, refuse } from "@/lib/core/fields";
import {
  MAX_CONTENT_BYTES,
  MAX_CONTENT_TYPE_CHARS,
  MAX_INLINE_BYTES,
  MIB,
} from "@/lib/core/limits";
import { Pace } from "@/lib/core/pace";
import type { BlobHold } from "@/lib/primitives/content/blobs";
import { type Content, storeContent } from "@/lib/primitives/content/write";
import type { Draft } from "@/lib/primitives/draft";
import { importedTimes, parseRow } from "@/lib/primitives/import-rows";
import { findSlot, putItem } from "@/lib/primitives/items";
import type { SlicedWork } from "@/lib/primitives/large-write";
import type { ImportJob } from "@/lib/primitives/type-definition";
import { UploadedFile } from "@/lib/store/sqlite/uploaded-file";
import { checkedMetadata } from "./metadata";
import { objectItem } from "./objects";

const MAX_CHUNK_BYTES = 16 * MIB;

function metadataOf(json: string, context: z.RefinementCtx): Record<string, string> {
  try {
    return checkedMetadata(z.record(z.string(), z.string()).parse(JSON.parse(json)));
  } catch (error) {
    return refuse(
      context,
      error instanceof ApiError
        ? error.message
        : "must be a JSON object of strings that fit in headers",
    );
  }
}

const Row = z.object({
  key,
  content_type: z
    .string()
    .max(MAX_CONTENT_TYPE_CHARS)
    .regex(/^[ -~]+$/, "must be printable ASCII"),
  size: z.int().min(0).max(MAX_CONTENT_BYTES),
  metadata: z.string().transform(metadataOf),
  sha256: z.string().nullish(),
  ...importedTimes,
});

interface FoundObject extends z.infer<typeof Row> {
  store(hold: BlobHold): Promise<Content>;
}

function* objectsIn(path: string): Generator<FoundObject> {
  const file = new UploadedFile(path);
  try {
    const rows = file.reader({
      table: "objects",
      required: ["key", "content_type", "size", "metadata"],
      optional: ["sha256", "created_at", "updated_at"],
      maxValueBytes: MIB,
    });
    const chunkRows = file.reader({
      table: "object_chunks",
      required: ["key", "seq", "data"],
      maxValueBytes: MAX_CHUNK_BYTES,
      index: ["key", "seq"],
    });
    let position = 0;
    for (const found of rows()) {
      const row = parseRow(Row, found, "objects", ++position);
      yield { ...row, store: (hold) => storeChecked(hold, row, chunkRows(row.key)) };
    }
  } finally {
    file.close();
  }
}

async function storeChecked(
  hold: BlobHold,
  row: z.infer<typeof Row>,
  rows: Iterable<Record<string, unknown>>,
): Promise<Content> {
  const mismatch = new ApiError(
    "invalid_request",
    `object ${quote(row.key)}: its chunks do not match its size or sha256`,
  );
  function* chunks(): Generator<Buffer> {
    let size = 0;
    for (const { data } of rows) {
      if (!Buffer.isBuffer(data) || size + data.length > row.size) throw mismatch;
      size += data.length;
      yield data;
    }
  }
  const content = await storeContent(hold, chunks());
  if (content.size !== row.size || content.sha256 !== (row.sha256 ?? content.sha256))
    throw mismatch;
  return content;
}

export async function importStorage({ path, hold }: ImportJob): Promise<SlicedWork<Draft>> {
  // Blobs are stored first, since a write must not wait for them.
  const large = new Map<string, Content>();
  const pace = new Pace();
  for (const object of objectsIn(path)) {
    if (object.size > MAX_INLINE_BYTES) large.set(object.key, await object.store(hold));
    await pace.breathe();
  }
  return async function* (first) {
    let draft = first;
    for (const { key, content_type, metadata, created_at, updated_at, store } of objectsIn(path)) {
      const slot = await findSlot(draft, key);
      if (slot.live) throw new ApiError("invalid_request", `object ${quote(key)}: is there twice`);
      const content = large.get(key) ?? (await store(hold));
      await putItem(draft, slot, objectItem(key, content, { content_type, metadata }), {
        created_at,
        updated_at,
      });
      draft = yield;
    }
    return draft;
  };
}
