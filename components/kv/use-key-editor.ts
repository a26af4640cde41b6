import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { type Loadable, queryKeyOf, useAction } from "@/components/api/queries";
import { api, hasStatus } from "@/components/api/request";
import { getDraft, useDraft } from "@/components/ui/drafts";
import { toast } from "@/components/ui/toast";
import { MINUTE_MS, SECOND_MS } from "@/lib/core/limits";
import type { KvEntry } from "@/lib/types/kv/schemas";
import { type Content, contentOf, isSameValue, valueFields } from "./content";
import { readEntry, useKeyRequest } from "./requests";

interface Draft {
  content: Content;
  /** The entry that was on screen when the edit began. */
  base: KvEntry;
}

export interface KeyEditor {
  /** The stored entry, which is `null` if the key is missing. */
  query: Loadable & { data: KvEntry | null | undefined };
  /** The unsaved value, or else the stored one. */
  content: Content | undefined;
  isDirty: boolean;
  isSaving: boolean;
  edit: (content: Content) => void;
  discard: () => void;
  save: () => void;
  /** Set when a save found that someone else had changed the key, or deleted it (`null`). */
  conflict: { theirs: KvEntry | null } | undefined;
  /** Saves over the value that the conflict showed, and over no later one. */
  overwrite: () => void;
  closeConflict: () => void;
}

/** Reads an expiring key again just after it should be gone. */
function untilExpiry(entry: KvEntry | null | undefined): number | false {
  if (!entry?.expires_at) return false;
  return Math.min(MINUTE_MS, Math.max(0, entry.expires_at - Date.now()) + SECOND_MS);
}

/** One key's stored value, its unsaved edit, and a save that never overwrites unseen changes. */
export function useKeyEditor(key: string): KeyEditor {
  const request = useKeyRequest()(key);
  const queryKey = queryKeyOf(request);
  const client = useQueryClient();
  const query = useQuery({
    queryKey,
    queryFn: ({ signal }) => readEntry(request, signal),
    refetchInterval: ({ state }) => untilExpiry(state.data),
  });
  const entry = query.data;
  const stored = useMemo(() => (entry ? contentOf(entry) : undefined), [entry]);
  const [draft, setDraft] = useDraft<Draft>(request.path);
  const [conflict, setConflict] = useState<KeyEditor["conflict"]>();
  const content = draft?.content ?? stored;
  // A new version with the same value, as after a change of expiry, is no conflict.
  const base = draft && !(entry && isSameValue(entry, draft.base)) ? draft.base : entry;

  const write = useAction(async (if_version: number) => {
    if (content === undefined) return;
    const body = { ...valueFields(content), if_version, keep_ttl: true };
    try {
      const saved = await api<KvEntry>({ ...request, method: "PUT", body });
      client.setQueryData(queryKey, saved);
      // What was typed while the save was on its way is still unsaved.
      const latest = getDraft<Draft>(request.path);
      setDraft(latest && latest.content !== content ? { ...latest, base: saved } : undefined);
      setConflict(undefined);
      toast("Saved");
    } catch (error) {
      if (!hasStatus(error, 412)) throw error;
      setConflict({ theirs: await readEntry(request) });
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
