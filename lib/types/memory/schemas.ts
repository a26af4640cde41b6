import { z } from "zod";
import {
  batchOf,
  flag,
  ifVersion,
  moment,
  queryInteger,
  rawJson,
  refuse,
  timestamp,
  ttl,
} from "@/lib/core/fields";
import { parseJson } from "@/lib/core/json";
import {
  DEFAULT_RECALL_ITEMS,
  MAX_EMBEDDING_DIMENSIONS,
  MAX_MEMORY_LABEL_CHARS,
  MAX_MEMORY_METADATA_BYTES,
  MAX_MEMORY_TAGS,
  MAX_MEMORY_TEXT_BYTES,
  MAX_RECALL_ITEMS,
} from "@/lib/core/limits";
import { keyCursor, pageLimit, pageOf } from "@/lib/core/pages";
import type { RawJson } from "@/lib/core/raw-json";
import { conditionsOf, isUnconditional } from "./facets";
import { toUnitVector } from "./vector";

function withinBytes(text: string, max: number, context: z.RefinementCtx): string {
  if (Buffer.byteLength(text) <= max) return text;
  return refuse(context, `must be at most ${max} bytes`, "payload_too_large");
}

const anyText = z
  .string()
  .superRefine((text, context) => void withinBytes(text, MAX_MEMORY_TEXT_BYTES, context));

const text = anyText.regex(/\S/, "must not be empty");

const label = z
  .string()
  .min(1, "must not be empty")
  .max(MAX_MEMORY_LABEL_CHARS, `must be at most ${MAX_MEMORY_LABEL_CHARS} characters`)
  .regex(/^[^\p{Cc}\p{Cs}]*$/u, "must not contain control characters or lone surrogates");

const tags = z.array(label).max(MAX_MEMORY_TAGS, `must hold at most ${MAX_MEMORY_TAGS} tags`);

const rawMetadata = rawJson(MAX_MEMORY_METADATA_BYTES);

function objectOrNull(json: RawJson, context: z.RefinementCtx): RawJson | null {
  if (json.text === "null") return null;
  withinBytes(json.text, MAX_MEMORY_METADATA_BYTES, context);
  return json.text[0] === "{" ? json : refuse(context, "must be a JSON object");
}

const metadata = rawMetadata.transform(objectOrNull);

const embedding = z
  .array(z.number())
  .max(MAX_EMBEDDING_DIMENSIONS, `must hold at most ${MAX_EMBEDDING_DIMENSIONS} numbers`)
  .transform(
    (numbers, context) =>
      toUnitVector(numbers) ?? refuse(context, "must hold a number other than 0"),
  );

export const Memory = z.object({
  id: z.string(),
  text: z.string(),
  metadata: rawMetadata,
  tags: z.array(z.string()),
  thread: z.string().nullable(),
  occurred_at: timestamp,
  expires_at: timestamp.nullable(),
  version: z.int(),
  created_at: timestamp,
  updated_at: timestamp,
});
export type Memory = z.infer<typeof Memory>;

export const Memories = z.object({ data: z.array(Memory) });
export const MemoryPage = pageOf(Memory);
export const MemoryParams = z.object({ memory: label });

export const EditedMemory = Memory.partial({
  text: true,
  metadata: true,
  tags: true,
  thread: true,
  occurred_at: true,
}).describe("Without the tool `memory_recall`, the memory's content is left out.");
export type EditedMemory = z.infer<typeof EditedMemory>;

export const NewMemory = z.strictObject({
  text,
  metadata: metadata.optional(),
  tags: tags.nullish(),
  thread: label.nullish().describe("Memories of one thread are each other's context."),
  occurred_at: moment.nullish().describe("When it happened. Default: now."),
  ttl: ttl.nullish(),
  embedding: embedding.nullish(),
});
export type NewMemory = z.infer<typeof NewMemory>;

export const Remember = z.strictObject({ memories: batchOf(NewMemory) });
export type Remember = z.infer<typeof Remember>;

export const EditMemory = NewMemory.partial().extend({
  if_version: ifVersion.nullish(),
});
export type EditMemory = z.infer<typeof EditMemory>;

export const DeleteMemory = z.strictObject({ if_version: queryInteger.pipe(ifVersion).optional() });

const since = moment.nullish().describe("The earliest `occurred_at`.");
const until = moment.nullish().describe("The latest `occurred_at`.");

export const Filter = z.strictObject({
  tags: tags.nullish().describe("A memory must have all of them."),
  thread: label.nullish(),
  metadata: metadata
    .optional()
    .describe("A memory must have each of these fields, with that value."),
  since,
  until,
});
export type Filter = z.infer<typeof Filter>;

/** A filter as JSON in a query parameter. */
const filterText = z
  .string()
  .transform((json, context) => {
    try {
      return parseJson(json, new Set(["metadata"]));
    } catch {
      return refuse(context, "must be JSON");
    }
  })
  .pipe(Filter);

export const ListMemories = z.strictObject({
  filter: filterText.optional().describe("A filter as in recall, written as JSON."),
  thread: label.optional().describe("Short for that field of `filter`."),
  reverse: flag.describe("Newest first."),
  limit: pageLimit(),
  cursor: keyCursor,
});
export type ListMemories = z.infer<typeof ListMemories>;

export const Recall = z.strictObject({
  query: anyText.nullish().describe("A question or some words. Nothing in it is an operator."),
  embedding: embedding.nullish(),
  filter: Filter.nullish(),
  limit: z
    .int()
    .min(1, "must be 1 or more")
    .nullish()
    .transform((limit) => Math.min(limit ?? DEFAULT_RECALL_ITEMS, MAX_RECALL_ITEMS))
    .describe(`Default ${DEFAULT_RECALL_ITEMS}; at most ${MAX_RECALL_ITEMS}.`),
  highlight: z.boolean().nullish().describe("Say where each text matches the query."),
});
export type Recall = z.infer<typeof Recall>;

export const Recalled = Memory.extend({
  score: z.number().describe("Higher is better. Comparable only within one answer."),
  highlights: z
    .array(z.tuple([z.int(), z.int()]))
    .optional()
    .describe("Start and end of each match, in UTF-16 code units."),
});
export type Recalled = z.infer<typeof Recalled>;

export const RecallAnswer = z.object({
  data: z.array(Recalled),
  mode: z.enum(["words", "vectors", "hybrid", "recent"]).describe("What ranked the memories."),
  warning: z.string().optional().describe("Why the embeddings endpoint helped less than it could."),
});
export type RecallAnswer = z.infer<typeof RecallAnswer>;

export const Forget = z
  .strictObject({
    ids: batchOf(label).nullish(),
    filter: Filter.refine(
      (filter) => !isUnconditional(conditionsOf(filter)),
      "must hold at least one condition",
    ).nullish(),
  })
  .refine(({ ids, filter }) => !ids !== !filter, "give either ids or filter");
export type Forget = z.infer<typeof Forget>;

export const Forgotten = z.object({ deleted: z.int() });
export const ForgottenOne = z.object({ deleted: z.boolean() });
