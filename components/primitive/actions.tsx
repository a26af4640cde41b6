import { Download, Pause, Pencil, Play, Timer, Upload } from "lucide-react";
import { useParams, useRouter } from "next/navigation";
import { use } from "react";
import { useAction } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { useSession } from "@/components/api/session";
import { download, upload } from "@/components/api/transfer";
import { discardDrafts } from "@/components/editing/drafts";
import { DurationField, NameField } from "@/components/ui/fields";
import { FileDialog } from "@/components/ui/file-dialog";
import { ConfirmDialog, FormDialog } from "@/components/ui/form-dialog";
import { formatBytes } from "@/components/ui/format";
import type { MenuItem } from "@/components/ui/menu";
import { removal } from "@/components/ui/menu";
import { withProgress } from "@/components/ui/toast";
import type { PrimitiveInfo } from "@/lib/primitives/schemas";
import { OpenSnapshot, primitiveRequest } from "./context";
import { TYPES } from "./types";

type Actions = Record<
  "export" | "import" | "rename" | "expire" | "pause" | "resume" | "delete",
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

  const load = useAction(
    (file: File) =>
      withProgress(`Importing ${file.name}`, (progress) =>
        upload({ method: "POST", path: `${path}/import` }, file, progress),
      ),
    { done: `Imported into ${name}` },
  );
  const importDialog = (
    <FileDialog
      title={`Import into ${name}`}
      description="Only an empty primitive takes an import. It lands whole or not at all."
      label="An exported SQLite file"
      submit="Import"
      onChosen={load.mutate}
    />
  );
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
      <DurationField
        label="Delete after"
        hint="From now. Leave it blank to keep the fork."
        name="ttl"
      />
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
  const canImport =
    Boolean(TYPES[type].canExport) && isAccount && !paused && primitive.size_bytes === 0;
  return {
    export: canExport && { label: "Export", icon: Download, onSelect: save.mutate },
    import: canImport && { label: "Import", icon: Upload, dialog: importDialog },
    rename: isAccount && { label: "Rename", icon: Pencil, dialog: renameDialog },
    expire: isAccount &&
      primitive.forked_from !== null && {
        label: "Change expiry",
        icon: Timer,
        dialog: expireDialog,
      },
    pause: isAccount && !paused && { label: "Pause", icon: Pause, dialog: pauseDialog },
    resume: isAccount && paused && { label: "Resume", icon: Play, onSelect: resume.mutate },
    delete: isAccount && removal("Delete", deleteDialog),
  };
}
