import { type Content, contentItem, receiveContent } from "@/lib/primitives/content/write";
import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import { findSlot, requireVersion } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import type { Upload } from "@/lib/primitives/upload";
import { markerOf, putEntry } from "./entries";
import type { FileInfo } from "./schemas";
import { describeEntry, type FileAttrs } from "./tree";

export interface WriteOptions {
  if_version?: number | null;
  content_type?: string;
}

/** A file that is written again keeps its mode, and its type unless given another. */
export async function applyWriteFile(
  draft: Draft,
  path: string,
  content: Content,
  { if_version, content_type }: WriteOptions = {},
): Promise<FileInfo> {
  const slot = await findSlot<FileAttrs>(draft, path);
  requireVersion(slot, if_version, "file");
  const before = slot.live?.attrs;
  const traits = {
    content_type: content_type ?? before?.content_type,
    executable: before?.executable,
  };
  return describeEntry(path, await putEntry(draft, slot, contentItem(path, content, traits)));
}

export function writeFile(
  ctx: PrimitiveContext,
  path: string,
  upload: Upload & { contentType?: string },
  if_version?: number,
): Promise<FileInfo> {
  return receiveContent(ctx, upload, (content) =>
    writeData(ctx, { targets: [path] }, (draft) =>
      applyWriteFile(draft, path, content, { if_version, content_type: upload.contentType }),
    ),
  );
}

export async function applyMakeDirectory(draft: Draft, path: string): Promise<FileInfo> {
  const slot = await findSlot<FileAttrs>(draft, `${path}/`);
  return describeEntry(slot.key, slot.live ?? (await putEntry(draft, slot, markerOf(slot.key))));
}

export function makeDirectory(ctx: PrimitiveContext, path: string): Promise<FileInfo> {
  return writeData(ctx, { targets: [path] }, (draft) => applyMakeDirectory(draft, path));
}
