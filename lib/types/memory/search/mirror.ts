import { KIB } from "@/lib/core/limits";
import { firstThatFit } from "@/lib/history/slices";
import type { View } from "@/lib/history/view";
import { readSlots } from "@/lib/primitives/items";
import { facetsOf } from "@/lib/types/memory/facets";
import { changesAfter, endOf, type Mark, readJournal } from "@/lib/types/memory/journal";
import { type Attrs, describeMemory, isUsable, readVectors } from "@/lib/types/memory/memories";
import { type Surveyed, survey } from "@/lib/types/memory/survey";
import type { IndexEntry } from "./protocol";
import type { Handle } from "./shelf";
import type { IndexWorker } from "./worker-client";

/** One short, consistent read of the data that an index mirrors. */
export type Read = <T>(work: (view: View, now: number) => Promise<T>) => Promise<T>;

/**
 * An index is filled over many short reads while writes go on. It holds every change up to
 * `complete`, and none made after `seen`. `complete` is null while that is true of no mark.
 */
interface Position {
  complete: Mark | null;
  seen: Mark;
}

/** What one message to the worker may hold, so that neither thread is busy for long. */
const STEP_MEMORIES = 200;
const STEP_BYTES = 128 * KIB;
const ABOVE_ALL_IDS = "~";
const START: Mark = [0, 0];

/** The data no longer descends from what the index has seen, as after a restore. */
class Diverged extends Error {}

function stampOf({ item, model }: Surveyed): string {
  const { digest, thread, occurred_at, embedding } = item.attrs;
  return JSON.stringify([digest, thread, occurred_at, item.expires_at, embedding ?? model]);
}

/** Brings one index up to date with its primitive. Only one may work on an index at a time. */
export class Mirror {
  private position: Position;

  constructor(
    private readonly worker: IndexWorker,
    readonly handle: Handle,
    private readonly read: Read,
    private readonly model: string,
  ) {
    this.position = JSON.parse(handle.position ?? "null") ?? { complete: START, seen: START };
  }

  /** Afterwards the index holds every write that was answered before this call. */
  async catchUp(): Promise<void> {
    for (;;) {
      try {
        if (!this.position.complete) await this.compareAll();
        return await this.followJournal();
      } catch (error) {
        if (!(error instanceof Diverged)) throw error;
        this.position = { complete: null, seen: START };
      }
    }
  }

  private async followJournal(): Promise<void> {
    await this.readOn(async () => {});
    const [target] = this.position.seen;
    while (this.position.complete && this.position.complete[0] < target) {
      const from = this.position.complete;
      const changes = await this.readOn((view) => changesAfter(view, from, 5 * STEP_MEMORIES));
      const last = changes?.at(-1);
      if (!changes || !last) throw new Diverged();
      await this.refresh([...new Set(changes.map(({ id }) => id))], last.mark);
    }
  }

  /** Finds what differs by comparing stamps, which is far quicker than indexing everything anew. */
  private async compareAll(): Promise<void> {
    await this.readOn(async () => {});
    const began = this.position.seen;
    for (let end = ABOVE_ALL_IDS; end !== ""; ) {
      const page = await this.readOn((view, now) => survey(view, end, now));
      const start = page.at(-1)?.item.key ?? "";
      const stamps = new Map(page.map((each) => [each.item.key, stampOf(each)]));
      const differing = await this.worker.call("compare", this.handle, { start, end, stamps });
      end = start;
      await this.refresh(differing.sort(), end === "" ? began : null);
    }
  }

  /** Gives the index these memories as they are now. Then it is complete up to `complete`. */
  private async refresh(ids: string[], complete: Mark | null): Promise<void> {
    if (ids.length === 0 && !complete) return;
    let done = 0;
    do {
      const step = ids.slice(done, done + STEP_MEMORIES);
      const { entries, removed } = await this.readOn((view, now) => this.load(view, step, now));
      done += entries.length + removed.length;
      if (done === ids.length) this.position.complete = complete;
      const position = JSON.stringify(this.position);
      await this.worker.call("apply", this.handle, entries, removed, position);
      this.handle.position = position;
    } while (done < ids.length);
  }

  /** Reads the first of `ids`, as many as fit in a step. */
  private async load(
    view: View,
    ids: string[],
    now: number,
  ): Promise<{ entries: IndexEntry[]; removed: string[] }> {
    const entries: IndexEntry[] = [];
    const removed: string[] = [];
    const hasVectors = Object.keys((await readJournal(view)).vectorSizes).length > 0;
    const sized = await readSlots(view, ids, now, "meta");
    const stepIds = firstThatFit(sized, ({ live }) => live?.size ?? 0, STEP_BYTES).map(
      ({ key }) => key,
    );
    const slots = await readSlots<Attrs>(view, stepIds, now, "whole");
    const vectors = hasVectors ? await readVectors(view, stepIds) : [];
    for (const [index, { key: id, live: item }] of slots.entries()) {
      if (!item) {
        removed.push(id);
        continue;
      }
      const memory = describeMemory(item);
      const vector = vectors[index];
      entries.push({
        id,
        stamp: stampOf({ item, model: vector?.model }),
        text: memory.text,
        thread: memory.thread,
        occurredAt: memory.occurred_at,
        expiresAt: memory.expires_at,
        facets: facetsOf(memory),
        vector: vector && isUsable(vector.model, this.model) ? vector.values : null,
      });
    }
    return { entries, removed };
  }

  /** A read that is sure to follow on from the reads before it. */
  private readOn<T>(work: (view: View, now: number) => Promise<T>): Promise<T> {
    return this.read(async (view, now) => {
      const { seen } = this.position;
      if (seen !== START && !(await changesAfter(view, seen, 0))) throw new Diverged();
      this.position.seen = endOf(await readJournal(view));
      return work(view, now);
    });
  }
}
