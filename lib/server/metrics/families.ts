// The product's own metrics, in the form in which prom-client takes those that are counted elsewhere.
import { statfs } from "node:fs/promises";
import { SECOND_MS } from "@/lib/core/limits";
import { selectBacklog } from "@/lib/store/queries/backlog";
import { selectWorkspaceTotals } from "@/lib/store/queries/groups";
import type { App } from "@/lib/workspace/app";
import { BUCKET_BOUNDS_MS, type Series, type Tally, tallies } from "./tallies";

interface Sample {
  /** Where it is not the family's, as for the parts of a histogram. */
  metricName?: string;
  labels: Record<string, string | number>;
  value: number;
}

export interface Family {
  name: string;
  help: string;
  type: "counter" | "gauge" | "histogram";
  values: Sample[];
}

function gauge(name: string, help: string, value = 0): Family {
  return { name: `primitives_${name}`, help, type: "gauge", values: [{ labels: {}, value }] };
}

function histogram(name: string, labels: Sample["labels"], { buckets, totalMs }: Series): Sample[] {
  let count = 0;
  const samples = buckets.map((inBucket, index): Sample => {
    const bound = BUCKET_BOUNDS_MS[index];
    const le = bound === undefined ? "+Inf" : bound / SECOND_MS;
    count += inBucket;
    return { metricName: `${name}_bucket`, labels: { ...labels, le }, value: count };
  });
  return [
    ...samples,
    { metricName: `${name}_sum`, labels, value: totalMs / SECOND_MS },
    { metricName: `${name}_count`, labels, value: count },
  ];
}

function familiesOf(tally: Tally, noun: string, kindLabel: string, outcomeLabel: string): Family[] {
  const all = [...tally.series];
  const durations = `primitives_${noun}_duration_seconds`;
  const subject = `${noun.replace("_", " ")}s`;
  return [
    {
      name: `primitives_${noun}s_total`,
      help: `The number of ${subject} that have ended.`,
      type: "counter",
      values: all.flatMap(([kind, { byOutcome }]) =>
        [...byOutcome].map(([outcome, { count }]) => ({
          labels: { [kindLabel]: kind, [outcomeLabel]: outcome },
          value: count,
        })),
      ),
    },
    {
      name: durations,
      help: `How long ${subject} took.`,
      type: "histogram",
      values: all.flatMap(([kind, series]) => histogram(durations, { [kindLabel]: kind }, series)),
    },
  ];
}

async function storeFamilies({ store, dataDir }: App): Promise<Family[]> {
  const totals = await store.read((tx) => tx.one(selectWorkspaceTotals, undefined));
  const backlog = await store.read((tx) => tx.one(selectBacklog, undefined));
  const peers = (await store.peers?.count()) ?? 0;
  const disk = await statfs(dataDir);
  return [
    gauge("groups", "Groups in the workspace.", totals?.groups),
    gauge("primitives", "Primitives in the workspace.", totals?.primitives),
    gauge("stored_bytes", "The logical size of all live data.", totals?.size_bytes),
    gauge("clean_up_lines", "Lines of history that await clean-up.", backlog?.lines),
    gauge("clean_up_blobs", "Blobs that may be garbage, and await clean-up.", backlog?.blobs),
    gauge("servers", "Servers that are using the store.", peers + 1),
    gauge("disk_free_bytes", "Free space for the data folder.", disk.bavail * disk.bsize),
  ];
}

export async function ownFamilies(app: App): Promise<Family[]> {
  const { requests, jobs } = tallies(app);
  return [
    ...familiesOf(requests, "request", "route", "status"),
    ...familiesOf(jobs, "job_run", "name", "outcome"),
    ...(await storeFamilies(app)),
  ];
}
