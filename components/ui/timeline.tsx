import type { ReactNode } from "react";
import { twMerge } from "tailwind-merge";
import { formatDateTime } from "./format";
import { Ago } from "./time";

interface Props {
  title: string;
  detail: ReactNode;
  /** Marks the present, at the top of the line. */
  isNow?: boolean;
  /** The moment's actions. */
  children?: ReactNode;
}

/** One point on a vertical line. Put these in an `ol`, newest first. */
export function Moment({ title, detail, isNow, children }: Props): ReactNode {
  return (
    <li className="relative flex items-center gap-2 py-2.5 pl-6 before:absolute before:inset-y-0 before:left-[5px] before:w-px before:bg-line-strong first:before:top-1/2 last:before:bottom-1/2">
      <span
        className={twMerge(
          "absolute left-0 size-[11px] rounded-full border-2 border-muted bg-surface",
          isNow && "border-accent bg-accent ring-4 ring-accent-soft",
        )}
      />
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium">{title}</p>
        <p className="text-muted text-xs">{detail}</p>
      </div>
      {children}
    </li>
  );
}

export function When({ at }: { at: number }): ReactNode {
  return (
    <>
      <Ago at={at} /> <span className="max-sm:hidden">· {formatDateTime(at)}</span>
    </>
  );
}
