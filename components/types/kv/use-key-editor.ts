import { untilExpiry } from "@/components/api/queries";
import { api, orMissing } from "@/components/api/request";
import { type ItemEditor, useEditor } from "@/components/editing/use-editor";
import type { KvEntry } from "@/lib/types/kv/schemas";
import { type Content, contentOf, isSameValue, valueFields } from "./content";
import { useKeyRequest } from "./requests";

export type KeyEditor = ItemEditor<KvEntry, Content>;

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
