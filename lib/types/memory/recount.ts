import { quote } from "@/lib/core/errors";
import { prefixRange } from "@/lib/core/key-order";
import {
  type Counts,
  compareCount,
  countRecords,
  recountItems,
  type Subject,
} from "@/lib/primitives/recount";
import { readJournal } from "./journal";
import { type Attrs, DIGEST_PREFIX, digestKey, readVectorInfo, VECTOR_PREFIX } from "./memories";

/** The search index is not checked: it is a cache, and is made again when in doubt. */
export async function recountMemories(subject: Subject): Promise<Counts> {
  const { view, fault } = subject;
  let digests = 0;
  let vectors = 0;
  const counts = await recountItems<Attrs>(subject, async (item) => {
    const digest = digestKey(item);
    if (digest) digests++;
    if (digest && (await view.getMeta(digest)) === undefined) {
      fault(`memory ${quote(item.key)} is missing from the index of contents`);
    }
    if (await readVectorInfo(view, item.key)) vectors++;
    else if (item.attrs.embedding) fault(`memory ${quote(item.key)} has lost its vector`);
  });
  const stored = (prefix: string): Promise<number> => countRecords(view, prefixRange(prefix));
  const journalled = Object.values((await readJournal(view)).vectorSizes);
  const inJournal = journalled.reduce((sum, count) => sum + count, 0);
  compareCount(subject, "entries of the index of contents", await stored(DIGEST_PREFIX), digests);
  compareCount(subject, "vectors", await stored(VECTOR_PREFIX), vectors);
  compareCount(subject, "vectors that the journal counts", inJournal, vectors);
  return counts;
}
