import { etagOf } from "@/lib/primitives/content/read";
import type { ContentAttrs } from "@/lib/primitives/content/write";
import type { Item } from "@/lib/primitives/items";
import type { ObjectInfo } from "./schemas";

export type ObjectDescription = Pick<ObjectInfo, "content_type" | "metadata">;
export type ObjectAttrs = ContentAttrs & ObjectDescription;

export function describeObject(item: Item<ObjectAttrs>): ObjectInfo {
  const { key, attrs, created_at, updated_at } = item;
  const { size, content_type, sha256, metadata } = attrs;
  return { key, size, content_type, etag: etagOf(attrs), sha256, metadata, created_at, updated_at };
}
