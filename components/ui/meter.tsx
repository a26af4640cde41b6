import type { ReactNode } from "react";

interface Props {
  role?: "meter" | "progressbar";
  label: string;
  value?: number;
  max?: number;
}

/** How much of a cap is used, or how far a transfer has come. */
export function Meter({ role = "meter", label, value = 0, max = 0 }: Props): ReactNode {
  const percent = max > 0 ? Math.min(100, (value / max) * 100) : 0;
  const isNearCap = role === "meter" && percent >= 90;
  const aria = { role, "aria-label": label, "aria-valuenow": Math.round(percent) };
  return (
    <div {...aria} className="h-1.5 overflow-hidden rounded-full bg-line">
      <div
        className={`h-full rounded-full ${isNearCap ? "bg-danger" : "bg-accent"}`}
        style={{ width: `${percent}%` }}
      />
    </div>
  );
}
