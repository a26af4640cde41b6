import type { ContentAttrs } from "@/lib/primitives/content/write";
import { type Counts, checkContent, recountItems, type Subject } from "@/lib/primitives/recount";

export function recountObjects(subject: Subject): Promise<Counts> {
  return recountItems<ContentAttrs>(subject, (item) => checkContent(subject, item));
}
