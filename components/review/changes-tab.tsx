"use client";

import { ArrowRight, Check, GitCompare } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { TakeSnapshotButton } from "@/components/history/dialogs";
import { snapshotName, useSnapshots } from "@/components/history/snapshots";
import { NothingOpen } from "@/components/item/placeholders";
import { SplitView } from "@/components/item/split-view";
import { ListStates } from "@/components/list/list-states";
import { countOf, ListStatus } from "@/components/list/list-status";
import { RowName } from "@/components/list/row-parts";
import { VirtualList } from "@/components/list/virtual-list";
import { usePrimitive } from "@/components/primitive/context";
import { TYPES } from "@/components/primitive/types";
import { useLiveUpdates } from "@/components/primitive/use-live-updates";
import { Badge } from "@/components/ui/badge";
import type { CurlCalls } from "@/components/ui/curl";
import { Select } from "@/components/ui/fields";
import { Toolbar } from "@/components/ui/layout";
import { Empty, Loaded, NotAllowed } from "@/components/ui/states";
import { useFilter, useSelection } from "@/components/ui/url-state";
import type { SnapshotInfo } from "@/lib/primitives/schemas";
import { ChangeBadge } from "./change-badge";
import { ChangeDetail } from "./change-detail";
import { type Sides, useChanges, useDiffRequest } from "./differences";
import { MergeControls, useMergePreview } from "./merge";

/** Older snapshots are compared from the History tab, which can search them. */
const MAX_CHOICES = 200;

export function ChangesTab(): ReactNode {
  const { primitive, can } = usePrimitive();
  const { listTools } = TYPES[primitive.type];
  const snapshots = useSnapshots(MAX_CHOICES);
  useLiveUpdates();
  if (!can(...listTools)) return <NotAllowed needs={listTools.join(" and ")} />;
  return <Loaded query={snapshots}>{({ data }) => <Comparison snapshots={data} />}</Loaded>;
}

function Comparison({ snapshots }: { snapshots: SnapshotInfo[] }): ReactNode {
  const { primitive } = usePrimitive();
  const [from, setFrom] = useFilter("from");
  const [to, setTo] = useFilter("to");

  const choices = [
    ["live", "Live data"] as const,
    ...snapshots.map((snapshot) => [snapshot.id, snapshotName(snapshot)] as const),
    ...(primitive.forked_from ? [["base", "Start of this fork"] as const] : []),
  ];
  const usualFrom = primitive.forked_from ? "base" : snapshots[0]?.id;
  if (!usualFrom) {
    return (
      <Empty icon={GitCompare} title="Nothing to compare with yet" action={<TakeSnapshotButton />}>
        Take a snapshot, and whatever changes after it shows here.
      </Empty>
    );
  }
  const sides = { from: from || usualFrom, to: to || "live" };
  // A link may name a snapshot that is older than those listed.
  const unlisted = [...new Set([sides.from, sides.to])]
    .filter((side) => !choices.some(([listed]) => listed === side))
    .map((id) => [id, snapshotName({ id, name: null })] as const);
  const picker = (label: string, value: string, onChange: (side: string) => unknown): ReactNode => (
    <Select
      aria-label={label}
      options={[...choices, ...unlisted]}
      value={value}
      onChange={onChange}
      className="min-w-0 max-w-56 flex-1"
    />
  );
  return (
    <Review sides={sides}>
      {picker("From", sides.from, setFrom)}
      <ArrowRight className="text-muted" />
      {picker("To", sides.to, setTo)}
    </Review>
  );
}

function Review({ sides, children: pickers }: { sides: Sides; children: ReactNode }): ReactNode {
  const changes = useChanges(sides);
  const [key, select, close] = useSelection("key");
  const merge = useMergePreview(sides.from === "base" && sides.to === "live");
  const conflicts = useMemo(() => new Set(merge?.result?.conflicts), [merge?.result]);
  const open = changes.isPrevious ? undefined : changes.items.find((change) => change.key === key);
  const calls: CurlCalls = {
    Compare: useDiffRequest(sides),
    "Merge into the source": merge?.request() ?? false,
  };

  const list = (
    <>
      <VirtualList
        label="Changes"
        list={changes}
        keyOf={(change) => change.key}
        selected={key}
        onOpen={(change) => select(change.key)}
      >
        {(change) => (
          <>
            <ChangeBadge change={change.change} />
            <RowName name={change.key} />
            {conflicts.has(change.key) && (
              <Badge tone="warning" className="ml-auto">
                Conflict
              </Badge>
            )}
          </>
        )}
      </VirtualList>
      <ListStatus count={countOf(changes, "change")} calls={calls} />
    </>
  );
  return (
    <>
      <Toolbar>
        {pickers}
        {merge && <MergeControls preview={merge} />}
      </Toolbar>
      <ListStates
        list={changes}
        empty={
          <Empty icon={Check} title="No differences">
            Both sides hold the same data.
          </Empty>
        }
      >
        <SplitView
          list={list}
          detail={
            open && (
              <ChangeDetail
                key={open.key}
                change={open}
                sides={sides}
                conflictsWith={conflicts.has(open.key) ? merge?.source.name : undefined}
              />
            )
          }
          placeholder={<NothingOpen noun="change">Open one to see both sides.</NothingOpen>}
          onClose={close}
        />
      </ListStates>
    </>
  );
}
