import { ApiError, quote } from "@/lib/core/errors";
import { namesEtag } from "@/lib/primitives/content/etags";
import { typeByName, UNKNOWN_TYPE } from "@/lib/primitives/content/media-type";
import { etagOf } from "@/lib/primitives/content/read";
import { type Content, contentItem, receiveContent } from "@/lib/primitives/content/write";
import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import { findSlot, putItem, removeItem, type Slot } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import type { Upload } from "@/lib/primitives/upload";
import { metadataBytes, metadataFrom } from "./metadata";
import { describeObject, type ObjectAttrs, type ObjectDescription } from "./objects";
import type { ObjectInfo } from "./schemas";

type Conditions = Partial<Record<"if-match" | "if-none-match", string>>;

async function findSlotIf(
  draft: Draft,
  key: string,
  { "if-match": ifMatch, "if-none-match": ifNoneMatch }: Conditions,
): Promise<Slot<ObjectAttrs>> {
  const slot = await findSlot<ObjectAttrs>(draft, key);
  const etag = slot.live && etagOf(slot.live.attrs);
  const refusal = (header: string, problem: string): ApiError =>
    new ApiError("precondition_failed", `${header}: object ${quote(key)} ${problem}`);
  if (ifMatch !== undefined && !(etag && namesEtag(ifMatch, etag))) {
    throw refusal("If-Match", etag ? "has another ETag" : "does not exist");
  }
  if (ifNoneMatch !== undefined && etag && namesEtag(ifNoneMatch, etag)) {
    throw refusal("If-None-Match", "already exists");
  }
  return slot;
}

export async function applyPutObject(
  draft: Draft,
  key: string,
  content: Content,
  description: ObjectDescription,
  conditions: Conditions = {},
): Promise<ObjectInfo> {
  const item = contentItem(key, content, description, metadataBytes(description.metadata));
  return describeObject(await putItem(draft, await findSlotIf(draft, key, conditions), item));
}

export function putObject(
  ctx: PrimitiveContext,
  key: string,
  upload: Upload & { contentType?: string },
  headers: Record<string, string | undefined>,
): Promise<ObjectInfo> {
  const description = {
    content_type: upload.contentType ?? typeByName(key) ?? UNKNOWN_TYPE,
    metadata: metadataFrom(headers),
  };
  return receiveContent(ctx, upload, (content) =>
    writeData(ctx, { targets: [key] }, (draft) =>
      applyPutObject(draft, key, content, description, headers),
    ),
  );
}

export async function applyDeleteObject(
  draft: Draft,
  key: string,
  conditions: Conditions = {},
): Promise<boolean> {
  return removeItem(draft, await findSlotIf(draft, key, conditions));
}

export function deleteObject(
  ctx: PrimitiveContext,
  key: string,
  conditions: Conditions,
): Promise<boolean> {
  return writeData(ctx, { targets: [key] }, (draft) => applyDeleteObject(draft, key, conditions));
}
