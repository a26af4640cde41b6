"use client";

import type { ReactNode } from "react";
import { usePrimitive } from "@/components/primitive/context";
import { CurlButton } from "@/components/ui/curl";
import { Card, PageBody } from "@/components/ui/layout";
import { Loaded } from "@/components/ui/states";
import { ForkTree } from "./fork-tree";
import { SnapshotTimeline } from "./snapshot-timeline";
import { useSnapshots } from "./snapshots";
import { UndoNotice } from "./undo";

export function HistoryTab(): ReactNode {
  const { request } = usePrimitive();
  const snapshots = useSnapshots();
  const label = "before-deploy";
  const calls = {
    "List the snapshots": request("/snapshots"),
    "Take one": request("/snapshots", { method: "POST", body: { name: label } }),
    "Restore it": request("/restore", { method: "POST", body: { snapshot: label } }),
    "Fork it": request("/fork", { method: "POST", body: { snapshot: label } }),
  };
  return (
    <PageBody className="max-w-6xl items-start xl:grid-cols-[3fr_2fr]">
      <UndoNotice className="xl:col-span-2" />
      <Card title="Snapshots" actions={<CurlButton calls={calls} />} className="py-2">
        <Loaded query={snapshots}>{({ data }) => <SnapshotTimeline snapshots={data} />}</Loaded>
      </Card>
      <Card title="Fork tree" className="overflow-x-auto">
        <ForkTree />
      </Card>
    </PageBody>
  );
}
