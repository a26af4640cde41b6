"use client";

import { Pause } from "lucide-react";
import type { ReactNode } from "react";
import { AtSnapshot } from "@/components/history/at-snapshot";
import { LinkButton } from "@/components/ui/button";
import { Empty } from "@/components/ui/states";
import { useSelection } from "@/components/ui/url-state";
import { usePrimitive } from "./context";
import { PANES } from "./panes";
import { useLiveUpdates } from "./use-live-updates";

export function DataTab(): ReactNode {
  const { primitive, isAccount } = usePrimitive();
  const { id, type, paused } = primitive;
  const [snapshot] = useSelection("snapshot");
  useLiveUpdates(!snapshot);
  const Pane = PANES[type];
  if (paused && !(snapshot && isAccount)) {
    const history = <LinkButton href={`/primitives/${id}/history`}>Open its history</LinkButton>;
    return (
      <Empty icon={Pause} title="The data is out of reach while paused" action={history}>
        You can still take snapshots, restore and fork.
      </Empty>
    );
  }
  const pane = <Pane />;
  return snapshot ? <AtSnapshot id={snapshot}>{pane}</AtSnapshot> : pane;
}
