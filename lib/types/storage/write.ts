import { quote } from "@/lib/core/errors";
import { requireConditions } from "@/lib/primitives/content/conditions";
import { typeByName, UNKNOWN_TYPE } from "@/lib/primitives/content/media-type";
import { receiveContent } from "@/lib/primitives/content/write";
import { writeItem } from "@/lib/primitives/item-writes";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import type { Upload } from "@/lib/primitives/upload";
import { metadataFrom } from "./metadata";
import { describeObject, type ObjectAttrs, objectItem } from "./objects";
import type { ObjectInfo } from "./schemas";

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
    writeItem<ObjectInfo, ObjectAttrs>(ctx, {
      key,
      bytes: content.body?.length,
      make(slot, changes) {
        requireConditions(headers, slot.live, `object ${quote(key)}`);
        return describeObject(changes.put(slot, objectItem(key, content, description)));
      },
    }),
  );
}
