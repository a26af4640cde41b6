import { type ReactNode, useState } from "react";
import { plural } from "@/components/ui/format";
import { axisTop, type Bucket } from "./buckets";

const SHORT_COUNT = new Intl.NumberFormat("en", { notation: "compact" });
const WHEN = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "numeric",
});

export function UsageChart({ buckets }: { buckets: Bucket[] }): ReactNode {
  const [pointedAt, setPointedAt] = useState<number>();
  const pointed = buckets.find(({ start }) => start === pointedAt);
  const counted = pointed ? [pointed] : buckets;
  const operations = counted.reduce((sum, bucket) => sum + bucket.operations, 0);
  const errors = counted.reduce((sum, bucket) => sum + bucket.errors, 0);
  const top = axisTop(Math.max(...buckets.map((bucket) => bucket.operations)));
  const busy = buckets.filter((bucket) => bucket.operations > 0);
  const description = busy.map(
    (bucket) =>
      `${WHEN.format(bucket.start)}: ${plural(bucket.operations, "operation")}, ${plural(bucket.errors, "error")}`,
  );
  return (
    <figure className="grid grid-cols-[auto_1fr] gap-x-2 text-muted text-xs tabular-nums">
      <figcaption className="col-span-2 mb-5 flex items-center gap-4 whitespace-nowrap text-ink text-sm">
        <Legend color="bg-accent">{plural(operations, "operation")}</Legend>
        <Legend color="bg-danger">{plural(errors, "error")}</Legend>
        {pointed && <span className="ml-auto text-muted">{WHEN.format(pointed.start)}</span>}
      </figcaption>
      <div aria-hidden className="-my-2 flex flex-col justify-between text-right">
        {[top, top / 2, 0].map((tick) => (
          <span key={tick}>{SHORT_COUNT.format(tick)}</span>
        ))}
      </div>
      <div
        role="img"
        aria-label={description.join(". ") || "No operations in this range"}
        onPointerLeave={() => setPointedAt(undefined)}
        className="relative flex h-36 border-y before:absolute before:inset-x-0 before:top-1/2 before:border-line before:border-t"
      >
        {buckets.map((bucket) => (
          <div
            key={bucket.start}
            onPointerEnter={() => setPointedAt(bucket.start)}
            className="relative flex flex-1 flex-col justify-end px-px hover:bg-hover/60 md:px-1"
          >
            <Bar color="bg-danger" share={bucket.errors / top} />
            <Bar color="bg-accent" share={(bucket.operations - bucket.errors) / top} />
          </div>
        ))}
      </div>
      <div aria-hidden className="col-start-2 mt-2 flex justify-between">
        <span>{WHEN.format(buckets[0]?.start)}</span>
        <span>{WHEN.format(buckets[buckets.length / 2]?.start)}</span>
        <span>Now</span>
      </div>
    </figure>
  );
}

function Legend({ color, children }: { color: string; children: string }): ReactNode {
  return (
    <span className="flex items-center gap-1.5">
      <span className={`size-2 rounded-xs ${color}`} />
      {children}
    </span>
  );
}

function Bar({ color, share }: { color: string; share: number }): ReactNode {
  if (share <= 0) return null;
  const height = `${share * 100}%`;
  return <div className={`min-h-0.5 first:rounded-t-xs ${color}`} style={{ height }} />;
}
