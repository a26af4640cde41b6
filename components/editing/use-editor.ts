import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { type Loadable, queryKeyOf, useAction } from "@/components/api/queries";
import { type ApiRequest, hasStatus, urlOf } from "@/components/api/request";
import { toast } from "@/components/ui/toast";
import { getDraft, useDraft } from "./drafts";

export interface Versioned {
  version: number;
}

/** An item that can be edited, such as a key or a file. */
export interface Editable<Entry, Content> {
  /** Its path names the item's draft. */
  request: ApiRequest;
  /** An item that is missing is `null`. */
  read: (signal?: AbortSignal) => Promise<Entry | null>;
  write: (content: Content, ifVersion: number) => Promise<Entry>;
  /** Keep it stable between renders. */
  contentOf: (entry: Entry) => Content | undefined;
  isSameContent: (a: Entry, b: Entry) => boolean;
  rereadAfterMs?: (entry: Entry | null | undefined) => number | false;
}

interface Draft<Entry, Content> {
  content: Content;
  /** The entry that was on screen when the edit began. */
  base: Entry;
}

export interface SaveState {
  isDirty: boolean;
  isSaving: boolean;
  discard: () => void;
  save: () => void;
  /** Saves over the entry that the conflict showed, and over no later one. */
  overwrite: () => void;
  closeConflict: () => void;
}

export interface ItemEditor<Entry, Content> extends SaveState {
  query: Loadable & { data: Entry | null | undefined };
  /** The unsaved content, or else the stored one. */
  content: Content | undefined;
  edit: (content: Content) => void;
  /** Set when a save found that someone else had changed the item, or deleted it (`null`). */
  conflict: { theirs: Entry | null } | undefined;
}

/** An item's stored content, its unsaved edit, and a save that never overwrites unseen changes. */
export function useEditor<Entry extends Versioned, Content>(
  item: Editable<Entry, Content>,
): ItemEditor<Entry, Content> {
  const { request, contentOf } = item;
  const queryKey = queryKeyOf(request);
  // An edit of the live item must not show over a snapshot of it.
  const draftName = request.query?.snapshot ? urlOf(request) : request.path;
  const client = useQueryClient();
  const query = useQuery<Entry | null>({
    queryKey,
    queryFn: ({ signal }) => item.read(signal),
    refetchInterval: ({ state }) => item.rereadAfterMs?.(state.data) ?? false,
  });
  const entry = query.data;
  const stored = useMemo(() => (entry ? contentOf(entry) : undefined), [entry, contentOf]);
  const [draft, setDraft] = useDraft<Draft<Entry, Content>>(draftName);
  const [conflict, setConflict] = useState<{ theirs: Entry | null }>();
  const content = draft?.content ?? stored;
  // A new version with the same content, as after a change of expiry, is no conflict.
  const base = draft && !(entry && item.isSameContent(entry, draft.base)) ? draft.base : entry;

  const write = useAction(async (ifVersion: number) => {
    if (content === undefined) return;
    try {
      const saved = await item.write(content, ifVersion);
      client.setQueryData(queryKey, saved);
      // What was typed while the save was on its way is still unsaved.
      const latest = getDraft<Draft<Entry, Content>>(draftName);
      setDraft(latest && latest.content !== content ? { ...latest, base: saved } : undefined);
      setConflict(undefined);
      toast("Saved");
    } catch (error) {
      if (!hasStatus(error, 412)) throw error;
      setConflict({ theirs: await item.read() });
    }
  });

  return {
    query,
    content,
    isDirty: draft !== undefined,
    isSaving: write.isPending,
    edit: (edited) => {
      const isReverted = edited === stored && !write.isPending;
      if (base) setDraft(isReverted ? undefined : { content: edited, base });
    },
    discard: () => {
      setDraft(undefined);
      setConflict(undefined);
    },
    save: () => base && !write.isPending && write.mutate(base.version),
    conflict,
    overwrite: () => write.mutate(conflict?.theirs?.version ?? 0),
    closeConflict: () => setConflict(undefined),
  };
}
