import { Camera, Eye, GitCompare, GitFork, RotateCcw, Trash2 } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { usePrimitive } from "@/components/primitive/context";
import { TYPES } from "@/components/primitive/types";
import { changesHref } from "@/components/review/differences";
import { Button, LinkButton } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog";
import { formatBytes, formatCount } from "@/components/ui/format";
import { Menu } from "@/components/ui/menu";
import { Moment, When } from "@/components/ui/timeline";
import type { SnapshotInfo } from "@/lib/primitives/schemas";
import { DeleteSnapshotDialog, ForkDialog, RestoreDialog, TakeSnapshotDialog } from "./dialogs";
import { snapshotName } from "./snapshots";

const SHOWN_AT_ONCE = 50;

export function SnapshotTimeline({ snapshots }: { snapshots: SnapshotInfo[] }): ReactNode {
  const { primitive, can } = usePrimitive();
  const [shown, setShown] = useState(SHOWN_AT_ONCE);
  const { forked_from: source, created_at, size_bytes } = primitive;
  const older = snapshots.length - shown;
  const none = snapshots.length === 0 ? " · no snapshots yet" : "";
  return (
    <ol aria-label="Timeline">
      <Moment isNow title="Live data" detail={formatBytes(size_bytes) + none}>
        {can("primitive_snapshot") && (
          <DialogButton variant="primary" icon={Camera} dialog={<TakeSnapshotDialog />}>
            Take snapshot
          </DialogButton>
        )}
      </Moment>
      {snapshots.slice(0, shown).map((snapshot) => (
        <SnapshotMoment key={snapshot.id} snapshot={snapshot} />
      ))}
      {older > 0 && (
        <Moment title={`${formatCount(older)} older`} detail="Not shown">
          <Button onClick={() => setShown(shown * 2)}>Show more</Button>
        </Moment>
      )}
      <Moment
        title={source ? `Forked from ${source.name}` : "Created"}
        detail={<When at={created_at} />}
      />
    </ol>
  );
}

function SnapshotMoment({ snapshot }: { snapshot: SnapshotInfo }): ReactNode {
  const { primitive, can } = usePrimitive();
  const router = useRouter();
  const canRead = can(...TYPES[primitive.type].listTools);
  const name = snapshotName(snapshot);
  return (
    <Moment
      title={name}
      detail={
        <>
          <When at={snapshot.created_at} />
          {snapshot.checkpoint && " · part of a checkpoint"}
        </>
      }
    >
      {canRead && (
        <LinkButton icon={Eye} href={`/primitives/${primitive.id}?snapshot=${snapshot.id}`}>
          <span className="max-sm:sr-only">Browse</span>
        </LinkButton>
      )}
      {can("primitive_snapshot") && (
        <DialogButton icon={RotateCcw} dialog={<RestoreDialog snapshot={snapshot} />}>
          Restore
        </DialogButton>
      )}
      <Menu
        label={`Actions for ${name}`}
        items={[
          canRead && {
            label: "Changes since",
            icon: GitCompare,
            onSelect: () =>
              router.push(changesHref(primitive.id, { from: snapshot.id, to: "live" })),
          },
          can("primitive_fork") && {
            label: "Fork from here",
            icon: GitFork,
            dialog: <ForkDialog snapshot={snapshot} />,
          },
          can("primitive_snapshot") && {
            label: "Delete",
            icon: Trash2,
            danger: true,
            dialog: <DeleteSnapshotDialog snapshot={snapshot} />,
          },
        ]}
      />
    </Moment>
  );
}
