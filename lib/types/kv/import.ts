import { z } from "zod";
import { ApiError, quote } from "@/lib/core/errors";
import { key, refuse } from "@/lib/core/fields";
import { parseJson, type RawJson } from "@/lib/core/json";
import { MAX_KV_VALUE_BYTES } from "@/lib/core/limits";
import type { Draft } from "@/lib/primitives/draft";
import { importedTimes, parseRow } from "@/lib/primitives/import-rows";
import { findSlot, putItem } from "@/lib/primitives/items";
import type { SlicedWork } from "@/lib/primitives/large-write";
import type { ImportJob } from "@/lib/primitives/type-definition";
import { UploadedFile } from "@/lib/store/sqlite/uploaded-file";
import { contentOf } from "./entries";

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
  .transform(({ value, encoding, ...row }, context) => {
    const isText = typeof value === "string";
    if (encoding && isText !== (encoding === "json")) {
      return refuse(
        context,
        `value: must be ${isText ? "a BLOB" : "text"} when encoding is "${encoding}"`,
      );
    }
    return {
      ...row,
      body: isText ? (compactJson(value) ?? refuse(context, "value: must be valid JSON")) : value,
    };
  });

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
      let [draft, position] = [first, 0];
      for (const found of rows()) {
        const {
          key,
          body,
          version,
          expires_at = null,
          ...times
        } = parseRow(Row, found, "kv", ++position);
        if (expires_at === null || expires_at > draft.now) {
          const slot = await findSlot(draft, key);
          if (slot.live)
            throw new ApiError(
              "invalid_request",
              `row ${position} of "kv": key ${quote(key)} is there twice`,
            );
          await putItem(draft, slot, contentOf(key, body, expires_at), {
            ...times,
            version: version ? versionBase + version : undefined,
          });
        }
        draft = yield;
      }
      return draft;
    } finally {
      file.close();
    }
  };
}
