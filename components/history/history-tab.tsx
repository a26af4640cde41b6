"use client";

import type { ReactNode } from "react";
import { usePrimitive } from "@/components/primitive/context";
import { CurlButton } from "@/components/ui/curl";
import { SearchInput } from "@/components/ui/fields";
import { Card, PageBody } from "@/components/ui/layout";
import { Loaded } from "@/components/ui/states";
import { useFilter } from "@/components/ui/url-state";
import { ForkTree } from "./fork-tree";
import { SHOWN_AT_ONCE, SnapshotTimeline } from "./snapshot-timeline";
import { useSnapshots } from "./snapshots";
import { UndoNotice } from "./undo";

export function HistoryTab(): ReactNode {
  const { request } = usePrimitive();
  const snapshots = useSnapshots();
  const [search, setSearch] = useFilter("search");
  const isSearchable = search !== "" || (snapshots.data?.data.length ?? 0) > SHOWN_AT_ONCE;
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
      <Card
        title="Snapshots"
        actions={
          <>
            {isSearchable && (
              <SearchInput label="Search by label" value={search} onChange={setSearch} />
            )}
            <CurlButton calls={calls} />
          </>
        }
        className="py-2"
      >
        <Loaded query={snapshots}>
          {({ data }) => <SnapshotTimeline snapshots={data} search={search} />}
        </Loaded>
      </Card>
      <Card title="Fork tree" className="overflow-x-auto">
        <ForkTree />
      </Card>
    </PageBody>
  );
}
