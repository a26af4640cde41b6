import { TYPE_TOOLS } from "@/lib/core/type-tools";
import { findSlot } from "@/lib/primitives/items";
import { mergeOfItems } from "@/lib/primitives/time-travel/merge";
import { applyForget } from "./forget";
import { journalOf, requireVectorSize } from "./journal";
import { type Attrs, describeMemory, readVector } from "./memories";
import { putMemories } from "./write";

export const mergeMemories = mergeOfItems<Attrs>({
  tools: TYPE_TOOLS.memory.mergeTools,
  async write(draft, item, fork) {
    const vector = await readVector(fork, item.key);
    if (vector?.model === null) requireVectorSize(await journalOf(draft), vector.values);
    const slot = await findSlot<Attrs>(draft, item.key);
    await putMemories(draft, [{ slot, fields: describeMemory(item), vector }]);
  },
  remove: applyForget,
});
