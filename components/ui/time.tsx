import { Timer } from "lucide-react";
import { type ReactNode, useEffect, useReducer } from "react";
import { formatDateTime, formatDuration } from "./format";

/** The current time, rendering again at an interval. */
export function useNow(intervalMs: number): number {
  const [, tick] = useReducer((ticks: number) => ticks + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs]);
  return Date.now();
}

function Time({ at, children }: { at: number; children: ReactNode }): ReactNode {
  return (
    <time
      dateTime={new Date(at).toISOString()}
      title={formatDateTime(at)}
      className="whitespace-nowrap tabular-nums"
    >
      {children}
    </time>
  );
}

/** "5m ago", with the exact time as a tooltip. */
export function Ago({ at }: { at: number }): ReactNode {
  const elapsed = useNow(15_000) - at;
  return <Time at={at}>{elapsed < 60_000 ? "just now" : `${formatDuration(elapsed, 1)} ago`}</Time>;
}

/** The time left until a moment, such as "59m 12s". */
export function Countdown({ to }: { to: number | null }): ReactNode {
  return to === null ? "never" : <Ticking to={to} />;
}

function Ticking({ to }: { to: number }): ReactNode {
  const left = to - useNow(1000);
  return <Time at={to}>{left > 0 ? formatDuration(left) : "expired"}</Time>;
}

/** Marks the row of an item that will expire. */
export function Expiring({ at }: { at: number | null }): ReactNode {
  if (at === null) return null;
  return (
    <span className="flex items-center gap-1 text-warning">
      <Timer className="size-3" />
      <Ticking to={at} />
    </span>
  );
}
