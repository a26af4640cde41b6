import type { ReactNode } from "react";

/** Labelled values. Write `condition && value` to leave one out. */
type Labelled = Record<string, ReactNode>;

function shown(items: Labelled): [string, ReactNode][] {
  return Object.entries(items).filter(([, value]) => value !== false);
}

/** Small facts about the open item, in a row. */
export function Facts({ items }: { items: Labelled }): ReactNode {
  return (
    <dl className="flex flex-wrap items-center gap-x-5 gap-y-1 text-xs">
      {shown(items).map(([label, value]) => (
        <div key={label} className="flex min-h-6 items-center gap-1.5">
          <dt className="text-muted">{label}</dt>
          <dd className="wrap-anywhere flex items-center tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** A page's headline figures. One that is still loading is `undefined`. */
export function Figures({ items }: { items: Labelled }): ReactNode {
  return (
    <dl className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line md:auto-cols-fr md:grid-flow-col md:grid-cols-none">
      {shown(items).map(([label, value]) => (
        <div key={label} className="bg-surface px-4 py-3">
          <dt className="text-muted">{label}</dt>
          <dd className="mt-0.5 font-semibold text-xl tabular-nums tracking-tight">
            {value ?? "–"}
          </dd>
        </div>
      ))}
    </dl>
  );
}
