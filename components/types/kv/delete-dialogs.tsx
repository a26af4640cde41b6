import type { ReactNode } from "react";
import { api } from "@/components/api/request";
import { discardDrafts, setDraft } from "@/components/editing/drafts";
import { DeleteDialog, NO_WAY_BACK } from "@/components/item/delete-dialog";
import { usePrimitive } from "@/components/primitive/context";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { plural } from "@/components/ui/format";
import { Names } from "@/components/ui/names";
import { toast } from "@/components/ui/toast";
import { MAX_BATCH_ITEMS } from "@/lib/core/limits";
import type { KvEntry } from "@/lib/types/kv/schemas";
import { useKeyRequest } from "./requests";

interface BulkProps {
  onDeleted: (wasDeleted: (key: string) => boolean) => void;
}

export function DeleteKeyDialog(props: { entry: KvEntry; onDeleted: () => void }): ReactNode {
  const { key, version } = props.entry;
  const request = useKeyRequest()(key);
  return (
    <DeleteDialog
      noun="key"
      name={key}
      action={async () => {
        await api({ ...request, method: "DELETE", query: { if_version: version } });
        setDraft(request.path, undefined);
        props.onDeleted();
      }}
    />
  );
}

export function DeleteKeysDialog({ names, onDeleted }: BulkProps & { names: string[] }): ReactNode {
  const { request } = usePrimitive();
  const keyRequest = useKeyRequest();

  return (
    <ConfirmDialog
      title={`Delete ${plural(names.length, "key")}?`}
      description={`The values will be lost. ${NO_WAY_BACK}`}
      submit="Delete"
      done={`Deleted ${plural(names.length, "key")}`}
      action={async () => {
        for (let start = 0; start < names.length; start += MAX_BATCH_ITEMS) {
          const keys = names.slice(start, start + MAX_BATCH_ITEMS);
          await api(request("/mdelete", { method: "POST", body: { keys } }));
          for (const key of keys) setDraft(keyRequest(key).path, undefined);
        }
        onDeleted((key) => names.includes(key));
      }}
    >
      <Names names={names} />
    </ConfirmDialog>
  );
}

export function DeletePrefixDialog({
  prefix,
  onDeleted,
}: BulkProps & { prefix: string }): ReactNode {
  const { request } = usePrimitive();
  const keyRequest = useKeyRequest();
  return (
    <ConfirmDialog
      title="Delete every key with this prefix?"
      description={`All of them will be lost, including any that the list has not loaded. ${NO_WAY_BACK}`}
      submit="Delete all"
      action={async () => {
        const call = request("/keys", { method: "DELETE", query: { prefix } });
        const { deleted } = await api<{ deleted: number }>(call);
        toast(`Deleted ${plural(deleted, "key")}`);
        discardDrafts(keyRequest(prefix).path);
        onDeleted((key) => key.startsWith(prefix));
      }}
    >
      <Names names={[`${prefix}…`]} />
    </ConfirmDialog>
  );
}
