import type { ReactNode } from "react";
/** Small facts at the far end of a row of a list. */
export function RowFacts({ children }: { children: ReactNode }): ReactNode {
  return (
    <span className="ml-auto flex shrink-0 items-center gap-2.5 text-muted text-xs tabular-nums">
      {children}
    </span>
  );
}

/** An item's name in a row of a list. */
export function RowName({ name }: { name: string }): ReactNode {
  return (
    <span title={name} className="overflow-hidden text-ellipsis whitespace-pre font-mono text-xs">
      {name}
    </span>
  );
}
