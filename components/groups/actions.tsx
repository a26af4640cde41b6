import { Gauge, Pencil } from "lucide-react";
import { useParams, useRouter } from "next/navigation";
import { api } from "@/components/api/request";
import { NameField } from "@/components/ui/fields";
import { ConfirmDialog, FormDialog } from "@/components/ui/form-dialog";
import { formatBytes, plural } from "@/components/ui/format";
import type { MenuItem } from "@/components/ui/menu";
import { removal } from "@/components/ui/menu";
import { bytesOf, SizeField } from "@/components/ui/size-field";
import type { GroupInfo } from "@/lib/workspace/schemas";

/** What an account key may do to a group, for menus and for the settings tab. */
export function useGroupActions(group: GroupInfo): Record<"rename" | "cap" | "delete", MenuItem> {
  const { name, primitives } = group;
  const router = useRouter();
  const isOpen = useParams().name === name;
  const path = `/v1/groups/${name}`;

  const renameDialog = (
    <FormDialog
      title={`Rename ${name}`}
      description="Its API keys and its primitives' ids keep working. Calls that name the group must use the new name."
      submit="Rename"
      action={async (body) => {
        const renamed = await api<GroupInfo>({ method: "PATCH", path, body });
        if (isOpen) router.replace(`/groups/${renamed.name}/settings`);
      }}
    >
      <NameField defaultValue={name} />
    </FormDialog>
  );
  const capDialog = (
    <FormDialog
      title={`Storage cap of ${name}`}
      description="Past the cap, writes are refused. Reads and deletes still work."
      submit="Save"
      action={({ cap }) => api({ method: "PATCH", path, body: { max_bytes: bytesOf(cap) } })}
    >
      <SizeField label="Cap" name="cap" hint="Leave it blank for no cap." bytes={group.max_bytes} />
    </FormDialog>
  );
  const contents = `Its ${plural(primitives, "primitive")} (${formatBytes(group.size_bytes)}), with all snapshots, will be lost for good.`;
  const deleteDialog = (
    <ConfirmDialog
      title={`Delete ${name}?`}
      description={`${primitives > 0 ? contents : "It holds no primitives."} Its API keys stop working.`}
      typeToConfirm={primitives > 0 ? name : undefined}
      submit="Delete"
      done={`Deleted ${name}`}
      action={async () => {
        // A primitive made since this dialog said "none" makes the server refuse.
        await api({ method: "DELETE", path, query: { force: primitives > 0 } });
        if (isOpen) router.replace("/groups");
      }}
    />
  );
  return {
    rename: { label: "Rename", icon: Pencil, dialog: renameDialog },
    cap: { label: "Set storage cap", icon: Gauge, dialog: capDialog },
    delete: removal("Delete", deleteDialog),
  };
}
