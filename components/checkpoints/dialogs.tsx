import ms from "ms";
import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { api } from "@/components/api/request";
import { groupRequest, useGroup } from "@/components/groups/context";
import { DurationField, Field, Input, NameField } from "@/components/ui/fields";
import { ConfirmDialog, FormDialog } from "@/components/ui/form-dialog";
import { formatDateTime, plural } from "@/components/ui/format";
import { MAX_CHECKPOINTS_KEPT, SECOND_MS } from "@/lib/core/limits";
import type { CheckpointInfo } from "@/lib/primitives/time-travel/schemas";

type Of = { checkpoint: CheckpointInfo };

export function checkpointName({ id, name }: CheckpointInfo): string {
  return name ?? `checkpoint ${id.slice(-6)}`;
}

export function TakeCheckpointDialog(): ReactNode {
  const group = useGroup();
  return (
    <FormDialog
      title="Take a checkpoint"
      description={`Snapshots every primitive of ${group.name} at one instant.`}
      submit="Take checkpoint"
      done="Took a checkpoint"
      action={(body) => api(groupRequest(group, "/checkpoints", { method: "POST", body }))}
    >
      <NameField label="Label (optional)" required={false} placeholder="before-run" />
    </FormDialog>
  );
}

export function RestoreGroupDialog({ checkpoint }: Of): ReactNode {
  const group = useGroup();
  const { id, snapshots, created_at } = checkpoint;
  return (
    <ConfirmDialog
      title={`Restore ${checkpointName(checkpoint)}?`}
      description={`Takes ${plural(snapshots.length, "primitive")} back to ${formatDateTime(created_at)}. Every change since then is lost from their live data, though each can undo it for 24 hours. Primitives made since are left alone.`}
      submit="Restore"
      done={`Restored ${checkpointName(checkpoint)}`}
      action={() =>
        api(groupRequest(group, "/restore", { method: "POST", body: { checkpoint: id } }))
      }
    />
  );
}

export function ForkGroupDialog({ checkpoint }: Partial<Of>): ReactNode {
  const group = useGroup();
  const router = useRouter();
  return (
    <FormDialog
      title={`Fork ${group.name}`}
      description={`Makes a new group with a fork of each primitive, from ${checkpoint ? checkpointName(checkpoint) : "the live data"}. API keys are not copied.`}
      submit="Fork"
      done={`Forked ${group.name}`}
      action={async ({ name }) => {
        await api(
          groupRequest(group, "/fork", {
            method: "POST",
            body: { name, checkpoint: checkpoint?.id },
          }),
        );
        router.push(`/groups/${name}`);
      }}
    >
      <NameField label="New group" />
    </FormDialog>
  );
}

export function DeleteCheckpointDialog({ checkpoint }: Of): ReactNode {
  const group = useGroup();
  return (
    <ConfirmDialog
      title={`Delete ${checkpointName(checkpoint)}?`}
      description={`The way back to ${formatDateTime(checkpoint.created_at)} will be lost, with its ${plural(checkpoint.snapshots.length, "snapshot")}. The live data is kept.`}
      submit="Delete"
      done={`Deleted ${checkpointName(checkpoint)}`}
      action={() => api(groupRequest(group, `/checkpoints/${checkpoint.id}`, { method: "DELETE" }))}
    />
  );
}

export function ScheduleDialog(): ReactNode {
  const group = useGroup();
  const { checkpoint_every: every, checkpoint_keep: keep } = group;
  return (
    <FormDialog
      title="Schedule checkpoints"
      description="Older scheduled checkpoints are deleted as new ones are taken. Those taken by hand are kept."
      submit="Save"
      done="Saved the schedule"
      action={(values) => {
        const body = {
          checkpoint_every: values.every ?? null,
          checkpoint_keep: Number(values.keep),
        };
        return api(groupRequest(group, "", { method: "PATCH", body }));
      }}
    >
      <DurationField
        label="Every"
        hint="Leave it blank for no schedule."
        name="every"
        defaultValue={every ? exactDuration(every * SECOND_MS) : ""}
      />
      <Field label="Keep the newest">
        <Input
          name="keep"
          type="number"
          required
          min={1}
          max={MAX_CHECKPOINTS_KEPT}
          defaultValue={keep}
        />
      </Field>
    </FormDialog>
  );
}

/** In one unit, as the API takes it, and never rounded. */
function exactDuration(lengthMs: number): string {
  const short = ms(lengthMs) as ms.StringValue;
  return ms(short) === lengthMs ? short : `${lengthMs / SECOND_MS}s`;
}
