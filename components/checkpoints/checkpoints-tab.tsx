"use client";

import { CalendarClock, Camera, GitFork, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { usePages } from "@/components/api/queries";
import { useSession } from "@/components/api/session";
import { groupRequest, useGroup } from "@/components/groups/context";
import { Moment, Timeline, When } from "@/components/history/timeline";
import { ListStates } from "@/components/list/list-states";
import { Setting } from "@/components/ui/action";
import { CurlButton } from "@/components/ui/curl";
import { DialogButton } from "@/components/ui/dialog";
import { formatDuration, plural } from "@/components/ui/format";
import { Card, PageBody } from "@/components/ui/layout";
import { Menu, removal } from "@/components/ui/menu";
import { NotAllowed } from "@/components/ui/states";
import { SECOND_MS } from "@/lib/core/limits";
import type { CheckpointInfo } from "@/lib/primitives/time-travel/schemas";
import {
  checkpointName,
  DeleteCheckpointDialog,
  ForkGroupDialog,
  RestoreGroupDialog,
  ScheduleDialog,
  TakeCheckpointDialog,
} from "./dialogs";

const SHOWN_AT_ONCE = 25;
const SCHEDULE_POLL_MS = 5 * SECOND_MS;
const MAKERS = { account: "by an account key", scoped: "by an agent", schedule: "scheduled" };

export function CheckpointsTab(): ReactNode {
  const group = useGroup();
  const { can, isAccount } = useSession();
  if (!can("primitive_snapshot")) return <NotAllowed needs="primitive_snapshot" />;
  const { checkpoint_every: every, checkpoint_keep: keep } = group;
  const calls = {
    "List the checkpoints": groupRequest(group, "/checkpoints"),
    "Take one": groupRequest(group, "/checkpoints", {
      method: "POST",
      body: { name: "before-run" },
    }),
    "Roll back to it": groupRequest(group, "/restore", {
      method: "POST",
      body: { checkpoint: "before-run" },
    }),
  };
  return (
    <PageBody className="max-w-3xl gap-3">
      <Setting
        title="Schedule"
        action={isAccount && { label: "Schedule", icon: CalendarClock, dialog: <ScheduleDialog /> }}
      >
        {every
          ? `Every ${formatDuration(every * SECOND_MS)}, keeping the newest ${keep}.`
          : "Checkpoints are taken only on request."}
      </Setting>
      <Card title="Checkpoints" actions={<CurlButton calls={calls} />} className="py-2">
        <CheckpointTimeline />
      </Card>
    </PageBody>
  );
}

function CheckpointTimeline(): ReactNode {
  const group = useGroup();
  const { isAccount } = useSession();
  const list = usePages<CheckpointInfo>(
    groupRequest(group, "/checkpoints", { query: { limit: SHOWN_AT_ONCE } }),
    {
      refetchInterval: group.checkpoint_every ? SCHEDULE_POLL_MS : undefined,
    },
  );
  const none = list.items.length === 0 ? " · no checkpoints yet" : "";
  const actions = (
    <>
      <DialogButton variant="primary" icon={Camera} dialog={<TakeCheckpointDialog />}>
        Take checkpoint
      </DialogButton>
      <Menu
        label="Actions for the live data"
        items={[
          isAccount && { label: "Fork the group", icon: GitFork, dialog: <ForkGroupDialog /> },
        ]}
      />
    </>
  );
  const timeline = (
    <Timeline
      live={{ detail: plural(group.primitives, "primitive") + none, actions }}
      older={list.hasMore && { title: "Older checkpoints", show: () => list.loadMore?.() }}
      origin={{ title: "Created", at: group.created_at }}
    >
      {list.items.map((checkpoint) => (
        <CheckpointMoment key={checkpoint.id} checkpoint={checkpoint} />
      ))}
    </Timeline>
  );
  return (
    <ListStates list={list} empty={timeline}>
      {timeline}
    </ListStates>
  );
}

function CheckpointMoment({ checkpoint }: { checkpoint: CheckpointInfo }): ReactNode {
  const { isAccount } = useSession();
  const { created_at, snapshots, made_by } = checkpoint;
  const name = checkpointName(checkpoint);
  const detail = (
    <>
      <When at={created_at} /> · {plural(snapshots.length, "primitive")} · {MAKERS[made_by]}
    </>
  );
  return (
    <Moment title={name} detail={detail}>
      <DialogButton icon={RotateCcw} dialog={<RestoreGroupDialog checkpoint={checkpoint} />}>
        Restore
      </DialogButton>
      <Menu
        label={`Actions for ${name}`}
        items={[
          isAccount && {
            label: "Fork from here",
            icon: GitFork,
            dialog: <ForkGroupDialog checkpoint={checkpoint} />,
          },
          (isAccount || made_by === "scoped") &&
            removal("Delete", <DeleteCheckpointDialog checkpoint={checkpoint} />),
        ]}
      />
    </Moment>
  );
}
