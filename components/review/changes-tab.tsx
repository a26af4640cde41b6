"use client";

import { ArrowRight, Camera, Check, GitCompare } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { TakeSnapshotDialog } from "@/components/history/dialogs";
import { snapshotName, useSnapshots } from "@/components/history/snapshots";
import { usePrimitive } from "@/components/primitive/context";
import { TYPES } from "@/components/primitive/types";
import { useLiveUpdates } from "@/components/primitive/use-live-updates";
import { Badge } from "@/components/ui/badge";
import { CurlButton, type CurlCalls } from "@/components/ui/curl";
import { DialogButton } from "@/components/ui/dialog";
import { Select } from "@/components/ui/fields";
import { SplitView, Toolbar } from "@/components/ui/layout";
import { Empty, ListStates, Loaded, NotAllowed } from "@/components/ui/states";
import { useFilter, useSelection } from "@/components/ui/url-state";
import { VirtualList } from "@/components/ui/virtual-list";
import type { SnapshotInfo } from "@/lib/primitives/schemas";
import { ChangeBadge } from "./change-badge";
import { ChangeDetail } from "./change-detail";
import { type Sides, useChanges, useDiffRequest } from "./differences";
import { MergeBar, useMergePreview } from "./merge";

export function ChangesTab(): ReactNode {
  const { primitive, can } = usePrimitive();
  const { listTools } = TYPES[primitive.type];
  const snapshots = useSnapshots();
  useLiveUpdates();
  if (!can(...listTools)) return <NotAllowed needs={listTools.join(" and ")} />;
  return <Loaded query={snapshots}>{({ data }) => <Comparison snapshots={data} />}</Loaded>;
}

function Comparison({ snapshots }: { snapshots: SnapshotInfo[] }): ReactNode {
  const { primitive, can } = usePrimitive();
  const [from, setFrom] = useFilter("from");
  const [to, setTo] = useFilter("to");
  const choices = [
    ["live", "Live data"],
    ...snapshots.map((snapshot) => [snapshot.id, snapshotName(snapshot)]),
    ...(primitive.forked_from ? [["base", "Start of this fork"]] : []),
  ];
  const usualFrom = primitive.forked_from ? "base" : snapshots[0]?.id;
  if (!usualFrom) {
    const take = can("primitive_snapshot") && (
      <DialogButton variant="primary" icon={Camera} dialog={<TakeSnapshotDialog />}>
        Take snapshot
      </DialogButton>
    );
    return (
      <Empty icon={GitCompare} title="Nothing to compare with yet" action={take}>
        Take a snapshot, and whatever changes after it shows here.
      </Empty>
    );
  }
  const sides = { from: from || usualFrom, to: to || "live" };
  const picker = (label: string, value: string, onChange: (side: string) => unknown): ReactNode => (
    <Select
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      className="min-w-0 max-w-56 flex-1"
    >
      {choices.map(([side, name]) => (
        <option key={side} value={side}>
          {name}
        </option>
      ))}
    </Select>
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
  const [key, select] = useSelection("key");
  const merge = useMergePreview(sides.from === "base" && sides.to === "live");
  const conflicts = useMemo(() => new Set(merge?.result?.conflicts), [merge?.result]);
  const open = changes.isPrevious ? undefined : changes.items.find((change) => change.key === key);
  const calls: CurlCalls = {
    Compare: useDiffRequest(sides),
    "Merge into the source": merge?.request() ?? false,
  };

  const list = (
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
          <span className="min-w-0 flex-1 truncate font-mono">{change.key}</span>
          {conflicts.has(change.key) && <Badge tone="warning">Conflict</Badge>}
        </>
      )}
    </VirtualList>
  );
  return (
    <>
      <Toolbar>
        {pickers}
        <CurlButton calls={calls} className="ml-auto" />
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
          placeholder={
            <Empty icon={GitCompare} title="No change is open">
              Open one to see both sides.
            </Empty>
          }
          onClose={() => select(null)}
        />
      </ListStates>
      {merge && <MergeBar preview={merge} />}
    </>
  );
}
