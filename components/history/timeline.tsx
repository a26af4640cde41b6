import type { ReactNode } from "react";
import { twMerge } from "tailwind-merge";
import { Button } from "@/components/ui/button";
import { formatDateTime } from "@/components/ui/format";
import { Ago } from "@/components/ui/time";

interface TimelineProps {
  live: { detail: string; actions: ReactNode };
  /** Present while older moments are left out. */
  older: { title: string; show: () => unknown } | false;
  origin: { title: string; at: number };
  /** Its moments, newest first. */
  children: ReactNode;
}

/** From the live data back to where it began. */
export function Timeline({ live, older, origin, children }: TimelineProps): ReactNode {
  return (
    <ol aria-label="Timeline">
      <Moment isNow title="Live data" detail={live.detail}>
        {live.actions}
      </Moment>
      {children}
      {older && (
        <Moment title={older.title} detail="Not shown">
          <Button onClick={() => older.show()}>Show more</Button>
        </Moment>
      )}
      <Moment title={origin.title} detail={<When at={origin.at} />} />
    </ol>
  );
}

interface Props {
  title: string;
  detail: ReactNode;
  /** Marks the present, at the top of the line. */
  isNow?: boolean;
  /** The moment's actions. */
  children?: ReactNode;
}

/** One point on a timeline. */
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
