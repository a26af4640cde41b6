import { sortableNumber } from "@/lib/core/key-order";
import type { View } from "@/lib/history/view";
import type { Draft } from "@/lib/primitives/draft";
import type { JobState } from "./schemas";

const ERA_KEY = "e";

export interface LeaseTerm {
  era: number;
  expires_at: number;
}

function endKey(era: number): string {
  return ERA_KEY + sortableNumber(era);
}

/** Tells what has become of a lease. It ends at its time, or when its era does. */
export class Clock {
  private constructor(
    private readonly view: View,
    readonly now: number,
    readonly era: number,
  ) {}

  static async read(view: View, now: number): Promise<Clock> {
    return new Clock(view, now, Number((await view.getMeta(ERA_KEY)) ?? 0));
  }

  isHeld({ era, expires_at }: LeaseTerm): boolean {
    return era === this.era && expires_at > this.now;
  }

  /** A last attempt that was cut off by a fork or restore did not fail, so its job lives. */
  async stateAfter({ era, expires_at }: LeaseTerm, isLastAttempt: boolean): Promise<JobState> {
    if (!isLastAttempt) return "ready";
    const isCutOff = era < this.era && Number(await this.view.getMeta(endKey(era))) < expires_at;
    return isCutOff ? "ready" : "dead";
  }
}

/** Releases every lease and voids every receipt, without rewriting any job. */
export async function startEra({ head, now }: Draft): Promise<void> {
  const { era } = await Clock.read(head, now);
  await head.put(endKey(era), String(now));
  await head.put(ERA_KEY, String(era + 1));
}
