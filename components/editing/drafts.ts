import { create } from "zustand";

/** Unsaved edits. They outlive their page, but only in memory, since one may hold a secret. */
const useDrafts = create<Record<string, unknown>>(() => ({}));

export function hasDrafts(idPrefix = ""): boolean {
  return Object.keys(useDrafts.getState()).some((id) => id.startsWith(idPrefix));
}

export function discardDrafts(idPrefix = ""): void {
  useDrafts.setState(
    (drafts) =>
      Object.fromEntries(Object.entries(drafts).filter(([id]) => !id.startsWith(idPrefix))),
    true,
  );
}

export function setDraft(id: string, draft: unknown): void {
  useDrafts.setState(
    ({ [id]: _, ...others }) => (draft === undefined ? others : { ...others, [id]: draft }),
    true,
  );
}

export function getDraft<T>(id: string): T | undefined {
  return useDrafts.getState()[id] as T | undefined;
}

/** State that survives navigation. Use the item's API path as `id`; `undefined` discards it. */
export function useDraft<T>(id: string): [T | undefined, (draft: T | undefined) => void] {
  return [useDrafts((drafts) => drafts[id] as T | undefined), (draft) => setDraft(id, draft)];
}

export function useHasDraft(id: string): boolean {
  return useDrafts((drafts) => id in drafts);
}
