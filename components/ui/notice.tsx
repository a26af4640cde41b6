import { CircleAlert, Info, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { twMerge } from "tailwind-merge";
import { TONES, type Tone } from "./badge";

interface Props {
  tone?: Tone;
  icon?: LucideIcon;
  action?: ReactNode;
  /** Across the whole top of a page or a pane. */
  banner?: boolean;
  className?: string;
  children: ReactNode;
}

/** A message in place. One with the `danger` tone is announced at once. */
export function Notice({
  tone = "neutral",
  icon,
  action,
  banner,
  className,
  children,
}: Props): ReactNode {
  const Icon = icon ?? (tone === "danger" ? CircleAlert : Info);
  return (
    <div
      role={tone === "danger" ? "alert" : "status"}
      className={twMerge(
        "flex items-center gap-2 rounded-md px-3 py-2",
        banner && "rounded-none border-b px-4",
        TONES[tone],
        className,
      )}
    >
      <Icon />
      <div className="wrap-anywhere min-w-0 flex-1">{children}</div>
      {action}
    </div>
  );
}
