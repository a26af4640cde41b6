import { keepPreviousData } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useApi } from "@/components/api/queries";
import { Card } from "@/components/ui/layout";
import { Segmented } from "@/components/ui/segmented";
import { Loaded } from "@/components/ui/states";
import { useNow } from "@/components/ui/time";
import { useFilter } from "@/components/ui/url-state";
import { MINUTE_MS } from "@/lib/core/limits";
import type { UsageReport } from "@/lib/workspace/schemas";
import { bucketsOf, RANGES, type RangeName, rangeStart } from "./buckets";
import { UsageChart } from "./usage-chart";

const LABELS: Record<RangeName, string> = { day: "24 hours", week: "7 days", month: "30 days" };

/** Operations and errors over time, for the workspace, a group or a primitive. Account only. */
export function UsageCard(scope: { group?: string; primitive?: string }): ReactNode {
  const [chosen, setChosen] = useFilter("range");
  const name = Object.hasOwn(RANGES, chosen) ? (chosen as RangeName) : "day";
  const range = RANGES[name];
  const since = rangeStart(range, useNow(MINUTE_MS));
  const usage = useApi<UsageReport>(
    { path: "/v1/usage", query: { ...scope, since } },
    { placeholderData: keepPreviousData, refetchInterval: MINUTE_MS },
  );
  return (
    <Card
      title="Operations"
      actions={<Segmented label="Range" options={LABELS} value={name} onChange={setChosen} />}
      className="min-h-60"
    >
      <Loaded query={usage}>
        {({ data }) => <UsageChart buckets={bucketsOf(data, range, since)} />}
      </Loaded>
    </Card>
  );
}
