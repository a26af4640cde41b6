import { sortableNumber } from "@/lib/core/key-order";
import { Head } from "@/lib/history/head";
import type { View } from "@/lib/history/view";
import type { Draft } from "@/lib/primitives/draft";
import type { WritableCell, Writer } from "@/lib/store/store";
import type { JobState } from "./schemas";

const ERA_KEY = "e";

export interface LeaseTerm {
  era: number;
  expires_at: number;
}

function endKey(era: number): string {
  return ERA_KEY + sortableNumber(era);
}

async function readEra(view: View): Promise<number> {
  return Number((await view.getMeta(ERA_KEY)) ?? 0);
}

/** By head line. Only writes use it. */
const eraCell: WritableCell<number, number> = {
  name: "queue era",
  load: (tx, line) => readEra(new Head(tx as Writer, line)),
  save: (tx, line, era) => new Head(tx, line).put(ERA_KEY, String(era)),
};

/** Tells what has become of a lease. It ends at its time, or when its era does. */
export class Clock {
  private constructor(
    private readonly view: View,
    readonly now: number,
    readonly era: number,
  ) {}

  static async read(view: View, now: number): Promise<Clock> {
    return new Clock(view, now, await readEra(view));
  }

  static async of({ tx, head, now }: Draft): Promise<Clock> {
    return new Clock(head, now, (await tx.load(eraCell, head.line)) as number);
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
export async function startEra(draft: Draft): Promise<void> {
  const { era, now } = await Clock.of(draft);
  await draft.head.put(endKey(era), String(now));
  draft.tx.stage(eraCell, draft.head.line, era + 1);
}
