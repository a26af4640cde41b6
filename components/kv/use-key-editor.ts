import { api, orMissing } from "@/components/api/request";
import { type ItemEditor, useEditor } from "@/components/editing/use-editor";
import { MINUTE_MS, SECOND_MS } from "@/lib/core/limits";
import type { KvEntry } from "@/lib/types/kv/schemas";
import { type Content, contentOf, isSameValue, valueFields } from "./content";
import { useKeyRequest } from "./requests";

export type KeyEditor = ItemEditor<KvEntry, Content>;

/** Reads an expiring key again just after it should be gone. */
function untilExpiry(entry: KvEntry | null | undefined): number | false {
  if (!entry?.expires_at) return false;
  return Math.min(MINUTE_MS, Math.max(0, entry.expires_at - Date.now()) + SECOND_MS);
}

export function useKeyEditor(key: string): KeyEditor {
  const request = useKeyRequest()(key);
  return useEditor<KvEntry, Content>({
    request,
    read: (signal) => orMissing(api<KvEntry>(request, signal)),
    write: (content, if_version) => {
      const body = { ...valueFields(content), if_version, keep_ttl: true };
      return api({ ...request, method: "PUT", body });
    },
    contentOf,
    isSameContent: isSameValue,
    rereadAfterMs: untilExpiry,
  });
}
