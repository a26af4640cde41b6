import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import { findSlot, requireVersion } from "@/lib/primitives/items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { hasTool } from "@/lib/workspace/callers";
import { embeddings } from "./embeddings/service";
import { journalOf, requireVectorSize } from "./journal";
import {
  type Attrs,
  describeMemory,
  fieldsOf,
  type MemoryItem,
  noSuchMemory,
  readVector,
  type StoredVector,
} from "./memories";
import type { EditedMemory, EditMemory, Memory } from "./schemas";
import { putMemories } from "./write";

async function applyEdit(
  draft: Draft,
  id: string,
  edit: EditMemory,
  computed: StoredVector | null,
): Promise<Memory> {
  const slot = await findSlot<Attrs>(draft, id, "whole");
  if (!slot.live) throw noSuchMemory(id);
  requireVersion(slot, edit.if_version, "memory");
  const before = describeMemory(slot.live);
  const changes = Object.fromEntries(Object.entries(edit).filter(([, to]) => to !== undefined));
  const fields = fieldsOf({ ...before, ...changes }, draft.now, before.created_at);
  if (edit.ttl === undefined) fields.expires_at = before.expires_at;

  // A vector describes the text that it came with, so it does not outlive it.
  const keepsVector = edit.embedding === undefined && fields.text === before.text;
  const otherwise = keepsVector ? await readVector(draft.head, id) : computed;
  if (edit.embedding) requireVectorSize(await journalOf(draft), edit.embedding);
  const vector = edit.embedding ? { model: null, values: edit.embedding } : otherwise;
  const [item] = await putMemories(draft, [{ slot, fields, vector }]);
  return describeMemory(item as MemoryItem);
}

export async function editMemory(
  ctx: PrimitiveContext,
  id: string,
  edit: EditMemory,
): Promise<EditedMemory> {
  const texts = edit.text === undefined || edit.embedding ? [] : [edit.text];
  const [computed = null] = (await embeddings(ctx.app).embed(texts)).vectors;
  const memory = await writeData(ctx, { targets: [id] }, (draft) =>
    applyEdit(draft, id, edit, computed),
  );
  if (hasTool(ctx.caller, "memory_recall")) return memory;
  const { expires_at, version, created_at, updated_at } = memory;
  return { id, expires_at, version, created_at, updated_at };
}
