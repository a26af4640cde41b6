import { quote } from "@/lib/core/errors";
import { type Conditions, requireConditions } from "@/lib/primitives/content/conditions";
import { type Content, contentItem, receiveContent } from "@/lib/primitives/content/write";
import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import { findSlot, requireVersion, type Slot } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import type { Upload } from "@/lib/primitives/upload";
import { describeEntry, type FileAttrs } from "./files";
import type { FileInfo } from "./schemas";
import { markerOf, putEntry } from "./tree";

/** What a write expects of the file that is there. */
export interface Expectation {
  if_version?: number | null;
  conditions?: Conditions;
}

export async function findExpected(
  draft: Draft,
  path: string,
  { if_version, conditions }: Expectation,
): Promise<Slot<FileAttrs>> {
  const slot = await findSlot<FileAttrs>(draft, path);
  requireVersion(slot, if_version, "file");
  if (conditions) requireConditions(conditions, slot.live, `file ${quote(path)}`);
  return slot;
}

/** A file that is written again keeps its mode, and its type unless given another. */
export async function applyWriteFile(
  draft: Draft,
  path: string,
  content: Content,
  expectation: Expectation,
  contentType?: string,
): Promise<FileInfo> {
  const slot = await findExpected(draft, path, expectation);
  const before = slot.live?.attrs;
  const traits = {
    content_type: contentType ?? before?.content_type,
    executable: before?.executable,
  };
  return describeEntry(path, await putEntry(draft, slot, contentItem(path, content, traits)));
}

export function writeFile(
  ctx: PrimitiveContext,
  path: string,
  upload: Upload & { contentType?: string },
  expectation: Expectation,
): Promise<FileInfo> {
  return receiveContent(ctx, upload, (content) =>
    writeData(ctx, { targets: [path] }, (draft) =>
      applyWriteFile(draft, path, content, expectation, upload.contentType),
    ),
  );
}

export function makeDirectory(ctx: PrimitiveContext, path: string): Promise<FileInfo> {
  return writeData(ctx, { targets: [path] }, async (draft) => {
    const slot = await findSlot<FileAttrs>(draft, `${path}/`);
    return describeEntry(slot.key, slot.live ?? (await putEntry(draft, slot, markerOf(slot.key))));
  });
}
