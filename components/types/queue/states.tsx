import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import type { JobState, QueueInfo } from "@/lib/types/queue/schemas";

export const STATES: Record<JobState, { label: string; tone: Tone }> = {
  delayed: { label: "Delayed", tone: "neutral" },
  ready: { label: "Ready", tone: "accent" },
  leased: { label: "Leased", tone: "warning" },
  dead: { label: "Dead", tone: "danger" },
};

export const STATE_NAMES = Object.keys(STATES) as JobState[];

export function StateBadge({ state }: { state: JobState }): ReactNode {
  return <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>;
}

export function countJobs(queue: QueueInfo): number {
  return STATE_NAMES.reduce((sum, state) => sum + queue[state], 0);
}
