import { CopyPlus, Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/request";
import { discardDrafts, hasDrafts, setDraft, useHasDraft } from "@/components/editing/drafts";
import { DeleteDialog } from "@/components/item/delete-dialog";
import { usePrimitive } from "@/components/primitive/context";
import { Field, Input } from "@/components/ui/fields";
import { FormDialog } from "@/components/ui/form-dialog";
import type { MenuItem } from "@/components/ui/menu";
import { useFileCalls } from "./requests";
import { usePlace } from "./use-place";

interface PathDialogProps {
  title: string;
  submit: string;
  initial: string;
  action: (path: string) => Promise<unknown>;
}

export function PathDialog({ initial, action, ...dialog }: PathDialogProps): ReactNode {
  return (
    <FormDialog {...dialog} action={({ path = "" }) => action(path.replace(/^\/|\/$/g, ""))}>
      <Field label="Path" hint="From the top folder. Missing folders are made.">
        <Input name="path" required defaultValue={initial} className="font-mono" />
      </Field>
    </FormDialog>
  );
}

interface PathActions {
  items: (MenuItem | false)[];
  deleteDialog: ReactNode;
}

/** Move, copy and delete, for a file at the version on screen, or else for a folder. */
export function usePathActions(from: string, version?: number): PathActions {
  const { request, can } = usePrimitive();
  const { follow } = usePlace();
  const { file } = useFileCalls();
  const noun = version === undefined ? "folder" : "file";
  const draftsWithin = file(`${from}/`).path;
  const hasDraft = useHasDraft(file(from).path);

  async function move(to: string): Promise<void> {
    if (hasDraft || hasDrafts(draftsWithin)) throw new Error("Save or discard your edits first.");
    await api(request("/move", { method: "POST", body: { from, to } }));
    follow(from, to);
  }
  function copy(to: string): Promise<unknown> {
    return api(request("/copy", { method: "POST", body: { from, to } }));
  }
  async function remove(): Promise<void> {
    const query = { if_version: version, recursive: noun === "folder" };
    await api({ ...file(from), method: "DELETE", query });
    setDraft(file(from).path, undefined);
    discardDrafts(draftsWithin);
    follow(from);
  }

  const items = [
    can("fs_write", "fs_delete") && {
      label: "Rename or move",
      icon: Pencil,
      dialog: <PathDialog title={`Move this ${noun}`} submit="Move" initial={from} action={move} />,
    },
    can("fs_write") && {
      label: "Make a copy",
      icon: CopyPlus,
      dialog: <PathDialog title={`Copy this ${noun}`} submit="Copy" initial={from} action={copy} />,
    },
  ];
  const deleteDialog = can("fs_delete") && <DeleteDialog noun={noun} name={from} action={remove} />;
  return { items, deleteDialog };
}
