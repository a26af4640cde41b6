import { z } from "zod";
import { ApiError, quote } from "@/lib/core/errors";
import { key, refuse } from "@/lib/core/fields";
import { parseJson, type RawJson } from "@/lib/core/json";
import { KIB, MAX_KV_VALUE_BYTES } from "@/lib/core/limits";
import type { Draft } from "@/lib/primitives/draft";
import { importedTimes, parseRow } from "@/lib/primitives/import-rows";
import { findSlots, ItemChanges } from "@/lib/primitives/items";
import type { SlicedWork } from "@/lib/primitives/large-write";
import type { ImportJob } from "@/lib/primitives/type-definition";
import { UploadedFile } from "@/lib/store/sqlite/uploaded-file";
import { contentOf } from "./entries";

const ROWS_PER_STEP = 100;
const BYTES_PER_STEP = 256 * KIB;
const VALUE = new Set(["value"]);
/** Far above any real counter, and far enough below 2^53 for counting to go on. */
const MAX_VERSION = 2 ** 48;

function compactJson(text: string): string | undefined {
  try {
    // It stands alone first, or text such as `1,"x":2` would pass as a value.
    JSON.parse(text);
    return (parseJson(`{"value":${text}}`, VALUE) as { value: RawJson }).value.text;
  } catch {
    return undefined;
  }
}

const Row = z
  .object({
    key,
    // A number would have lost digits on its way here.
    value: z.union([z.string(), z.instanceof(Buffer)], "must be JSON text or a BLOB"),
    encoding: z.enum(["json", "bytes"]).nullish(),
    version: z.int().min(1).max(MAX_VERSION).nullish(),
    expires_at: z.int().nullish(),
    ...importedTimes,
  })
  .transform(({ key, value, encoding, version, expires_at, created_at, updated_at }, context) => {
    const isText = typeof value === "string";
    if (encoding && isText !== (encoding === "json")) {
      return refuse(
        context,
        `value: must be ${isText ? "a BLOB" : "text"} when encoding is "${encoding}"`,
      );
    }
    return {
      key,
      version,
      expires_at,
      created_at,
      updated_at,
      body: isText ? (compactJson(value) ?? refuse(context, "value: must be valid JSON")) : value,
    };
  });

type NumberedRow = z.output<typeof Row> & { position: number };

/** Checked rows, a few milliseconds' work at a time. */
function* inSteps(rows: Iterable<unknown>): Generator<NumberedRow[]> {
  let step: NumberedRow[] = [];
  let [position, bytes] = [0, 0];
  for (const found of rows) {
    const row = parseRow(Row, found, "kv", ++position);
    bytes += row.body.length;
    if (step.push(Object.assign(row, { position })) < ROWS_PER_STEP && bytes < BYTES_PER_STEP)
      continue;
    yield step;
    [step, bytes] = [[], 0];
  }
  yield step;
}

async function storeRows(draft: Draft, rows: NumberedRow[], versionBase: number): Promise<void> {
  const live = rows.filter(({ expires_at }) => (expires_at ?? Infinity) > draft.now);
  const slots = await findSlots(
    draft,
    live.map(({ key }) => key),
  );
  const free = new Map(slots.map((slot) => [slot.key, slot]));
  const changes = new ItemChanges(draft);
  for (const { key, body, version, expires_at = null, created_at, updated_at, position } of live) {
    const slot = free.get(key);
    if (!slot || slot.live) {
      throw new ApiError(
        "invalid_request",
        `row ${position} of "kv": key ${quote(key)} is there twice`,
      );
    }
    free.delete(key);
    const stamps = { created_at, updated_at, version: version ? versionBase + version : undefined };
    changes.put(slot, contentOf(key, body, expires_at), stamps);
  }
  await changes.apply();
}

export async function importKv({ path }: ImportJob): Promise<SlicedWork<Draft>> {
  return async function* (first) {
    // Above every version that this store has given out, so that no old condition holds again.
    const versionBase = first.primitive.version;
    const file = new UploadedFile(path);
    try {
      const rows = file.reader({
        table: "kv",
        required: ["key", "value"],
        optional: ["encoding", "version", "expires_at", "created_at", "updated_at"],
        maxValueBytes: MAX_KV_VALUE_BYTES,
      });
      let draft = first;
      for (const step of inSteps(rows())) {
        await storeRows(draft, step, versionBase);
        draft = yield;
      }
      return draft;
    } finally {
      file.close();
    }
  };
}
