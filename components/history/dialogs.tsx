import { Camera } from "lucide-react";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { api } from "@/components/api/request";
import { GroupField } from "@/components/groups/group-field";
import { usePrimitive } from "@/components/primitive/context";
import { TYPES } from "@/components/primitive/types";
import { ChangePreview } from "@/components/review/change-preview";
import { DialogButton } from "@/components/ui/dialog";
import { Checkbox, DurationField, NameField } from "@/components/ui/fields";
import { ConfirmDialog, FormDialog } from "@/components/ui/form-dialog";
import { formatDateTime } from "@/components/ui/format";
import type { PrimitiveInfo, SnapshotInfo } from "@/lib/primitives/schemas";
import { snapshotName } from "./snapshots";
import { useUndoToast } from "./undo";

export function TakeSnapshotButton(): ReactNode {
  if (!usePrimitive().can("primitive_snapshot")) return null;
  return (
    <DialogButton variant="primary" icon={Camera} dialog={<TakeSnapshotDialog />}>
      Take snapshot
    </DialogButton>
  );
}

export function TakeSnapshotDialog(): ReactNode {
  const { primitive, request } = usePrimitive();
  return (
    <FormDialog
      title="Take a snapshot"
      description={`Keeps ${primitive.name} as it is now, to restore or fork later.`}
      submit="Take snapshot"
      done="Took a snapshot"
      action={(body) => api(request("/snapshots", { method: "POST", body }))}
    >
      <NameField label="Label (optional)" required={false} placeholder="before-deploy" />
    </FormDialog>
  );
}

export function ForkDialog({ snapshot }: { snapshot?: SnapshotInfo }): ReactNode {
  const { primitive, request } = usePrimitive();
  const router = useRouter();
  const source = snapshot ? `the data in ${snapshotName(snapshot)}` : "the live data";
  return (
    <FormDialog
      title={`Fork ${primitive.name}`}
      description={`Makes a new primitive from ${source}. Changes to one never reach the other.`}
      submit="Fork"
      done={`Forked ${primitive.name}`}
      action={async (values) => {
        const body = { ...values, snapshot: snapshot?.id };
        const fork = await api<PrimitiveInfo>(request("/fork", { method: "POST", body }));
        router.push(`/primitives/${fork.id}`);
      }}
    >
      <NameField
        label="Name (optional)"
        required={false}
        placeholder={`${primitive.name}-fork-…`}
      />
      <GroupField defaultValue={primitive.group} />
      <DurationField
        label="Delete after (optional)"
        hint="For a trial that cleans up after itself."
        name="ttl"
      />
    </FormDialog>
  );
}

export function RestoreDialog({ snapshot }: { snapshot: SnapshotInfo }): ReactNode {
  const { primitive, request, can, isAccount } = usePrimitive();
  const offerUndo = useUndoToast(primitive);
  const canPreview = can(...TYPES[primitive.type].listTools) && (isAccount || !primitive.paused);
  return (
    <ConfirmDialog
      title={`Restore ${snapshotName(snapshot)}?`}
      description={`${primitive.name} goes back to ${formatDateTime(snapshot.created_at)}. Every change since then is lost from the live data, unless you undo this within 24 hours.`}
      submit="Restore"
      action={async ({ keep }) => {
        if (keep) await api(request("/snapshots", { method: "POST" }));
        await api(request("/restore", { method: "POST", body: { snapshot: snapshot.id } }));
        offerUndo(`Restored ${snapshotName(snapshot)}`);
      }}
    >
      {canPreview && <ChangePreview sides={{ from: "live", to: snapshot.id }} />}
      <Checkbox name="keep" defaultChecked>
        Take a snapshot of the live data first
      </Checkbox>
    </ConfirmDialog>
  );
}

export function DeleteSnapshotDialog({ snapshot }: { snapshot: SnapshotInfo }): ReactNode {
  const { request } = usePrimitive();
  return (
    <ConfirmDialog
      title={`Delete ${snapshotName(snapshot)}?`}
      description={`The way back to ${formatDateTime(snapshot.created_at)} will be lost. The live data and forks are kept.`}
      submit="Delete"
      done={`Deleted ${snapshotName(snapshot)}`}
      action={() => api(request(`/snapshots/${snapshot.id}`, { method: "DELETE" }))}
    />
  );
}
