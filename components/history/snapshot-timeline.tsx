import { Eye, GitCompare, GitFork, RotateCcw } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { usePrimitive } from "@/components/primitive/context";
import { TYPES } from "@/components/primitive/types";
import { changesHref } from "@/components/review/differences";
import { LinkButton } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog";
import { formatBytes, formatCount } from "@/components/ui/format";
import { Menu, removal } from "@/components/ui/menu";
import type { SnapshotInfo } from "@/lib/primitives/schemas";
import { DeleteSnapshotDialog, ForkDialog, RestoreDialog, TakeSnapshotButton } from "./dialogs";
import { snapshotName } from "./snapshots";
import { Moment, Timeline, When } from "./timeline";

export const SHOWN_AT_ONCE = 50;

export function SnapshotTimeline({
  snapshots,
  search,
}: {
  snapshots: SnapshotInfo[];
  search: string;
}): ReactNode {
  const { primitive } = usePrimitive();
  const [shown, setShown] = useState(SHOWN_AT_ONCE);
  const { forked_from: source, created_at, size_bytes } = primitive;
  const wanted = search.trim().toLowerCase();
  const found = snapshots.filter(
    (snapshot) => snapshotName(snapshot).includes(wanted) || snapshot.id === wanted,
  );
  const older = found.length - shown;
  const none = wanted ? " · no snapshot matches" : " · no snapshots yet";
  return (
    <Timeline
      live={{
        detail: formatBytes(size_bytes) + (found.length === 0 ? none : ""),
        actions: <TakeSnapshotButton />,
      }}
      older={
        older > 0 && {
          title: `${formatCount(older)} older`,
          show: () => setShown(shown + SHOWN_AT_ONCE),
        }
      }
      origin={{ title: source ? `Forked from ${source.name}` : "Created", at: created_at }}
    >
      {found.slice(0, shown).map((snapshot) => (
        <SnapshotMoment key={snapshot.id} snapshot={snapshot} />
      ))}
    </Timeline>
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
          can("primitive_snapshot") &&
            removal("Delete", <DeleteSnapshotDialog snapshot={snapshot} />),
        ]}
      />
    </Moment>
  );
}
