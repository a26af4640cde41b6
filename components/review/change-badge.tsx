import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import type { Change } from "./differences";

const LOOKS: Record<Change["change"], { label: string; tone: Tone }> = {
  added: { label: "Added", tone: "success" },
  changed: { label: "Changed", tone: "neutral" },
  removed: { label: "Removed", tone: "danger" },
};

export function ChangeBadge({ change }: Pick<Change, "change">): ReactNode {
  const { label, tone } = LOOKS[change];
  return (
    <Badge tone={tone} className="w-17 justify-center">
      {label}
    </Badge>
  );
}
