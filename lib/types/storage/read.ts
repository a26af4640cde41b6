import { ApiError, quote } from "@/lib/core/errors";
import { type Download, downloadOf, withContent } from "@/lib/primitives/content/read";
import { readData } from "@/lib/primitives/data";
import { listItems } from "@/lib/primitives/list-items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { metadataHeaders } from "./metadata";
import { describeObject, type ObjectAttrs } from "./objects";
import type { ListObjects, ObjectPage } from "./schemas";

export function getObject<T>(
  ctx: PrimitiveContext,
  key: string,
  answer: (download: Download) => Promise<T>,
): Promise<T> {
  return withContent<ObjectAttrs, T>(ctx, key, (item) => {
    if (!item) throw new ApiError("not_found", `object ${quote(key)} does not exist`);
    const { content_type, metadata } = item.attrs;
    return answer(downloadOf(ctx.app, item, content_type, metadataHeaders(metadata)));
  });
}

export async function listObjects(ctx: PrimitiveContext, query: ListObjects): Promise<ObjectPage> {
  const page = await readData(ctx, (view, now) => listItems<ObjectAttrs>(view, query, now));
  return { ...page, data: page.data.map(describeObject), prefixes: page.prefixes ?? [] };
}
