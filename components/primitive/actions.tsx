import { Download, Pause, Pencil, Play, Timer, Trash2 } from "lucide-react";
import { useParams, useRouter } from "next/navigation";
import { use } from "react";
import { useAction } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { useSession } from "@/components/api/session";
import { download } from "@/components/api/transfer";
import { discardDrafts } from "@/components/ui/drafts";
import { Field, Input, NameField } from "@/components/ui/fields";
import { ConfirmDialog, FormDialog } from "@/components/ui/form-dialog";
import { formatBytes } from "@/components/ui/format";
import type { MenuItem } from "@/components/ui/menu";
import type { PrimitiveInfo } from "@/lib/primitives/schemas";
import { OpenSnapshot, primitiveRequest } from "./context";
import { TYPES } from "./types";

type Actions = Record<
  "export" | "rename" | "expire" | "pause" | "resume" | "delete",
  MenuItem | false
>;

/** What the signed-in key may do to a primitive, for menus and for the settings tab. */
export function usePrimitiveActions(primitive: PrimitiveInfo): Actions {
  const { id, name, group, type, paused } = primitive;
  const { can, isAccount } = useSession();
  const snapshot = use(OpenSnapshot);
  const router = useRouter();
  const isOpen = useParams().id === id;
  const { path } = primitiveRequest(id);
  const resume = useAction(() => api({ method: "POST", path: `${path}/resume` }), {
    done: `Resumed ${name}`,
  });
  const save = useAction(() =>
    download({ path: `${path}/export`, query: { snapshot } }, `${group}-${name}.sqlite`),
  );
  const canExport = Boolean(TYPES[type].canExport) && can(TYPES[type].readTool) && !paused;

  const renameDialog = (
    <FormDialog
      title={`Rename ${name}`}
      description="Its id stays the same, so agents that use it are not affected."
      submit="Rename"
      action={(body) => api({ method: "PATCH", path, body })}
    >
      <NameField defaultValue={name} />
    </FormDialog>
  );
  const expireDialog = (
    <FormDialog
      title={`Change when ${name} is deleted`}
      description="Its data and snapshots are lost for good at that time."
      submit="Save"
      action={({ ttl = null }) => api({ method: "PATCH", path, body: { ttl } })}
    >
      <Field
        label="Delete after"
        hint="Such as 1h or 7d, from now. Leave it empty to keep the fork."
      >
        <Input name="ttl" />
      </Field>
    </FormDialog>
  );
  const pauseDialog = (
    <FormDialog
      title={`Pause ${name}?`}
      description="Agents cannot read or write its data until you resume it. Nothing is deleted."
      submit="Pause"
      action={() => api({ method: "POST", path: `${path}/pause` })}
    />
  );
  const deleteDialog = (
    <ConfirmDialog
      title={`Delete ${name}?`}
      description={`Its data (${formatBytes(primitive.size_bytes)}) and all its snapshots will be lost for good. Its forks are kept.`}
      typeToConfirm={name}
      submit="Delete"
      done={`Deleted ${name}`}
      action={async () => {
        await api({ method: "DELETE", path });
        discardDrafts(path);
        if (isOpen) router.replace(`/groups/${group}`);
      }}
    />
  );
  return {
    export: canExport && { label: "Export", icon: Download, onSelect: save.mutate },
    rename: isAccount && { label: "Rename", icon: Pencil, dialog: renameDialog },
    expire: isAccount &&
      primitive.forked_from !== null && {
        label: "Change expiry",
        icon: Timer,
        dialog: expireDialog,
      },
    pause: isAccount && !paused && { label: "Pause", icon: Pause, dialog: pauseDialog },
    resume: isAccount && paused && { label: "Resume", icon: Play, onSelect: resume.mutate },
    delete: isAccount && { label: "Delete", icon: Trash2, danger: true, dialog: deleteDialog },
  };
}
