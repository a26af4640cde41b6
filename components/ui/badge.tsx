import type { ReactNode } from "react";
import { twMerge } from "tailwind-merge";

export const TONES = {
  neutral: "bg-hover text-muted",
  accent: "bg-accent-soft text-accent",
  success: "bg-success-soft text-green",
  warning: "bg-warning-soft text-warning",
  danger: "bg-danger-soft text-danger",
};

export type Tone = keyof typeof TONES;

interface Props {
  tone?: Tone;
  className?: string;
  children: ReactNode;
}

export function Badge({ tone = "neutral", className, children }: Props): ReactNode {
  const shape =
    "inline-flex h-5 shrink-0 items-center gap-1 whitespace-nowrap rounded px-1.5 font-medium font-sans text-xs [&_svg]:size-3";
  return <span className={twMerge(shape, TONES[tone], className)}>{children}</span>;
}
