// A memory is an item. Beside it: its vector ("v"), an entry that finds it by its content ("d"),
// and the journal ("j").
import { hash } from "node:crypto";
import { ApiError, quote } from "@/lib/core/errors";
import { RawJson } from "@/lib/core/raw-json";
import type { View } from "@/lib/history/view";
import type { Item, ItemContent } from "@/lib/primitives/items";
import { facetsOf } from "./facets";
import type { Memory, NewMemory } from "./schemas";
import { bytesToVector } from "./vector";

export const VECTOR_PREFIX = "v";
export const DIGEST_PREFIX = "d";

export interface Attrs {
  /** Of the text, metadata and tags. */
  digest: string;
  thread: string | null;
  occurred_at: number;
  /** The digest of the vector that the caller gave, if any. */
  embedding: string | null;
}

export type MemoryItem = Item<Attrs>;
export type MemoryFields = Omit<Memory, "id" | "version" | "created_at" | "updated_at">;

/**
 * A vector from the embeddings endpoint names its model. It is no part of the item, so that filling
 * it in changes no version, size or diff.
 */
export interface StoredVector {
  model: string | null;
  values: Float32Array;
}

/** The `meta` of a vector's record. */
export type VectorInfo = [model: string | null, dimensions: number];

const NO_METADATA = new RawJson("{}");

/** `now` is what a `ttl` counts from, and `fallback` when it occurred if that is not given. */
export function fieldsOf(input: NewMemory, now: number, fallback = now): MemoryFields {
  return {
    text: input.text,
    metadata: input.metadata ?? NO_METADATA,
    tags: [...new Set(input.tags)],
    thread: input.thread ?? null,
    occurred_at: input.occurred_at ?? fallback,
    expires_at: input.ttl ? now + input.ttl : null,
  };
}

function digestOf(data: string | Float32Array): string {
  return hash("sha256", data, "base64url").slice(0, 27);
}

export function contentDigest({ text, tags, metadata }: MemoryFields): string {
  return digestOf(JSON.stringify([text, facetsOf({ tags, metadata })]));
}

export function contentOf(
  fields: MemoryFields,
  vector: StoredVector | null,
  digest = contentDigest(fields),
): ItemContent<Attrs> {
  const { text, tags, metadata, thread, occurred_at, expires_at } = fields;
  const given = vector?.model === null ? vector.values : undefined;
  const texts = [text, ...tags, thread ?? "", metadata.text === "{}" ? "" : metadata.text];
  return {
    size: texts.reduce((sum, each) => sum + Buffer.byteLength(each), given?.byteLength ?? 0),
    expires_at,
    attrs: {
      digest,
      thread,
      occurred_at,
      embedding: given ? digestOf(given) : null,
    },
    body: JSON.stringify([text, tags, metadata.text]),
  };
}

/** The item must have been read with its body. */
export function describeMemory(item: MemoryItem): Memory {
  const { key: id, attrs, expires_at, version, created_at, updated_at } = item;
  const [text, tags, json] = JSON.parse(item.body as string);
  const { thread, occurred_at } = attrs;
  const metadata = new RawJson(json);
  return {
    id,
    text,
    metadata,
    tags,
    thread,
    occurred_at,
    expires_at,
    version,
    created_at,
    updated_at,
  };
}

/** A memory in a thread has none, since a conversation may well repeat itself. */
export function digestKey(item: MemoryItem | undefined): string | undefined {
  return item?.attrs.thread === null ? DIGEST_PREFIX + item.attrs.digest + item.key : undefined;
}

export async function readVectorInfo(view: View, id: string): Promise<VectorInfo | undefined> {
  const meta = await view.getMeta(VECTOR_PREFIX + id);
  return meta === undefined ? undefined : JSON.parse(meta);
}

/** Vectors of different models cannot be compared. `model` is the configured one, or "". */
export function isUsable(vectorModel: string | null | undefined, model: string): boolean {
  return vectorModel !== undefined && (vectorModel === null || vectorModel === model || !model);
}

export async function readVectors(
  view: View,
  ids: readonly string[],
): Promise<(StoredVector | null)[]> {
  return (await view.getEach(ids.map((id) => VECTOR_PREFIX + id))).map((record) => {
    if (!record) return null;
    const [model]: VectorInfo = JSON.parse(record.meta);
    return { model, values: bytesToVector(record.body as Buffer) };
  });
}

export async function readVector(view: View, id: string): Promise<StoredVector | null> {
  return (await readVectors(view, [id]))[0] ?? null;
}

export function noSuchMemory(id: string): ApiError {
  return new ApiError("not_found", `memory ${quote(id)} does not exist`);
}
