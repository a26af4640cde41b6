"use client";

import type { ReactNode } from "react";
import { useApi } from "@/components/api/queries";
import { useSnapshots } from "@/components/history/snapshots";
import { Figures } from "@/components/ui/facts";
import { formatBytes, formatCount } from "@/components/ui/format";
import { PageBody } from "@/components/ui/layout";
import { Loaded } from "@/components/ui/states";
import { Ago } from "@/components/ui/time";
import { UsageCard } from "@/components/usage/usage-card";
import type { PrimitiveStats } from "@/lib/primitives/schemas";
import { usePrimitive } from "./context";
import { TYPES } from "./types";

export function StatsTab(): ReactNode {
  const { primitive, request, isAccount } = usePrimitive();
  const stats = useApi<PrimitiveStats>(request("/stats"));
  const snapshots = useSnapshots().data?.data;
  return (
    <Loaded query={stats}>
      {({ items, size_bytes }) => (
        <PageBody>
          <Figures
            items={{
              [TYPES[primitive.type].items]: formatCount(items),
              Size: formatBytes(size_bytes),
              Snapshots: snapshots && formatCount(snapshots.length),
              Created: <Ago at={primitive.created_at} />,
            }}
          />
          {isAccount && <UsageCard primitive={primitive.id} />}
        </PageBody>
      )}
    </Loaded>
  );
}
