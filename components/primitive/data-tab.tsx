"use client";

import { Pause, Terminal } from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import { AtSnapshot } from "@/components/history/at-snapshot";
import { LinkButton } from "@/components/ui/button";
import { Empty, Loaded } from "@/components/ui/states";
import { useSelection } from "@/components/ui/url-state";
import { useModule } from "@/components/ui/use-module";
import { usePrimitive } from "./context";
import { PANES } from "./panes";
import { useLiveUpdates } from "./use-live-updates";

export function DataTab(): ReactNode {
  const { primitive, isAccount } = usePrimitive();
  const { id, type, paused } = primitive;
  const [snapshot] = useSelection("snapshot");
  useLiveUpdates();
  const load = PANES[type];
  if (paused && !(snapshot && isAccount)) {
    const history = <LinkButton href={`/primitives/${id}/history`}>Open its history</LinkButton>;
    return (
      <Empty icon={Pause} title="The data is out of reach while paused" action={history}>
        You can still take snapshots, restore and fork.
      </Empty>
    );
  }
  if (!load) return <Empty icon={Terminal} title="Use the API for this type's data" />;
  const pane = <LazyPane name={type} load={load} />;
  return snapshot ? <AtSnapshot id={snapshot}>{pane}</AtSnapshot> : pane;
}

function LazyPane({ name, load }: { name: string; load: () => Promise<ComponentType> }): ReactNode {
  return <Loaded query={useModule(name, load)}>{(Pane) => <Pane />}</Loaded>;
}
