// Every change to a filesystem's items goes through here, which keeps it a tree and keeps
// directories out of its count of files.
import { keyAfter } from "@/lib/core/key-order";
import type { Draft } from "@/lib/primitives/draft";
import {
  findSlots,
  ItemChanges,
  type ItemContent,
  type ItemRange,
  removeItems,
  type Slot,
  slotHolding,
  takeItems,
} from "@/lib/primitives/items";
import type { SlicedWork } from "@/lib/primitives/large-write";
import {
  directoriesOf,
  type FileAttrs,
  type FileItem,
  findItem,
  holdsAnything,
  isDirectory,
  isDirKey,
  notADirectory,
  notAFile,
  pathOf,
} from "./files";

/** So many inline files take a few milliseconds to write. */
export const ENTRIES_PER_STEP = 32;

/** By key. */
export type Entries = Map<string, ItemContent<FileAttrs>>;

/** Adds the entries of one write, in any number of steps, and checks each directory once. */
export class TreeWriter {
  /** For each directory met, whether it is known to hold only what this write put there. */
  private readonly isFresh = new Map<string, boolean>();

  async put(draft: Draft, entries: Entries, found?: Slot[]): Promise<FileItem[]> {
    const changes = new ItemChanges(draft);
    const items: FileItem[] = [];
    for (const slot of found ?? (await findSlots(draft, [...entries.keys()]))) {
      if (!slot.live) await this.makePlace(draft, slot.key, entries);
      items.push(changes.put(slot, entries.get(slot.key) as ItemContent<FileAttrs>));
    }
    await changes.apply();
    return items;
  }

  private async makePlace(draft: Draft, key: string, step: Entries): Promise<void> {
    const { head } = draft;
    const dirs = ["", ...directoriesOf(key)];
    for (const dir of dirs) {
      if (this.isFresh.has(dir)) continue;
      const path = pathOf(dir);
      if (dir && (step.has(path) || (await findItem(head, path)))) throw notADirectory(path);
      this.isFresh.set(dir, step.size > 1 && !(await holdsAnything(head, dir)));
    }
    if (isDirKey(key)) return draft.count(-1, 0);
    if (this.isFresh.has(`${key}/`)) throw notAFile(key);
    if (this.isFresh.get(dirs.at(-1) as string)) return;
    if (await isDirectory(head, key)) throw notAFile(key);
  }
}

export async function putEntry(
  draft: Draft,
  slot: Slot,
  content: ItemContent<FileAttrs>,
): Promise<FileItem> {
  const [item] = await new TreeWriter().put(draft, new Map([[slot.key, content]]), [slot]);
  return item as FileItem;
}

/** Returns the number of files removed, which leaves out directories' markers. */
export async function removeEntries(draft: Draft, items: FileItem[]): Promise<number> {
  const markers = items.filter(({ key }) => isDirKey(key)).length;
  draft.count(markers, 0);
  return (await removeItems(draft, items.map(slotHolding))) - markers;
}

export function markerOf(dir: string): ItemContent<FileAttrs> {
  const attrs = { size: 0, sha256: "" };
  return { size: Buffer.byteLength(dir), expires_at: null, attrs, body: null };
}

/** Visits a directory's entries, a step at a time, in a large write. Returns the last draft. */
export async function* walkDirectory(
  first: Draft,
  range: Pick<ItemRange, "prefix" | "bodies">,
  visit: (draft: Draft, items: FileItem[]) => Promise<unknown>,
): ReturnType<SlicedWork<Draft>> {
  const count = range.bodies ? ENTRIES_PER_STEP : 4 * ENTRIES_PER_STEP;
  for (let draft = first, start = range.prefix; ; draft = yield) {
    const rest = { ...range, start };
    const items = await takeItems<FileAttrs>(draft.head, rest, draft.now, count);
    if (items.length > 0) await visit(draft, items);
    if (items.length < count) return draft;
    start = keyAfter((items.at(-1) as FileItem).key);
  }
}
