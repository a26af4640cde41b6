"use client";

import { Pause, Terminal } from "lucide-react";
import type { ComponentType, ReactNode } from "react";
import { LinkButton } from "@/components/ui/button";
import { Empty, Loaded } from "@/components/ui/states";
import { useModule } from "@/components/ui/use-module";
import { usePrimitive } from "./context";
import { PANES } from "./panes";

export function DataTab(): ReactNode {
  const { id, type, paused } = usePrimitive().primitive;
  const load = PANES[type];
  if (paused) {
    const history = <LinkButton href={`/primitives/${id}/history`}>Open its history</LinkButton>;
    return (
      <Empty icon={Pause} title="The data is out of reach while paused" action={history}>
        You can still take snapshots, restore and fork.
      </Empty>
    );
  }
  if (!load) return <Empty icon={Terminal} title="Use the API for this type's data" />;
  return <LazyPane name={type} load={load} />;
}

function LazyPane({ name, load }: { name: string; load: () => Promise<ComponentType> }): ReactNode {
  return <Loaded query={useModule(name, load)}>{(Pane) => <Pane />}</Loaded>;
}
