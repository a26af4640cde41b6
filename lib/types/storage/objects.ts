import { etagOf } from "@/lib/primitives/content/read";
import { type Content, type ContentAttrs, contentItem } from "@/lib/primitives/content/write";
import type { Item, ItemContent } from "@/lib/primitives/items";
import { metadataBytes } from "./metadata";
import type { ObjectInfo } from "./schemas";

type ObjectDescription = Pick<ObjectInfo, "content_type" | "metadata">;
export type ObjectAttrs = ContentAttrs & ObjectDescription;

export function objectItem(
  key: string,
  content: Content,
  description: ObjectDescription,
): ItemContent<ObjectAttrs> {
  return contentItem(key, content, description, metadataBytes(description.metadata));
}

export function describeObject(item: Item<ObjectAttrs>): ObjectInfo {
  const { key, attrs, created_at, updated_at } = item;
  const { size, content_type, sha256, metadata } = attrs;
  return { key, size, content_type, etag: etagOf(attrs), sha256, metadata, created_at, updated_at };
}
