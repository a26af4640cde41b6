// Gives vectors to the memories that have none: those stored while the endpoint was failing, before
// it was configured, or under another model.
import { setImmediate } from "node:timers/promises";
import { ApiError } from "@/lib/core/errors";
import { MINUTE_MS, SECOND_MS } from "@/lib/core/limits";
import { readData } from "@/lib/primitives/data";
import { Draft } from "@/lib/primitives/draft";
import { findSlots, readSlots, type Slot } from "@/lib/primitives/items";
import { loadPrimitive, requireUnpaused } from "@/lib/primitives/rows";
import { inTurn, loadForWriting } from "@/lib/primitives/turns";
import { selectPrimitives } from "@/lib/store/queries/primitives";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import {
  type Attrs,
  describeMemory,
  isUsable,
  type MemoryItem,
  type StoredVector,
} from "@/lib/types/memory/memories";
import { survey } from "@/lib/types/memory/survey";
import { putVectors } from "@/lib/types/memory/write";
import { type App, defineService } from "@/lib/workspace/app";
import { EndpointError } from "./endpoint";
import { embeddings } from "./service";

const BATCH = 32;
const PRIMITIVES_PER_READ = 500;
const PATIENCE_MS = 2 * MINUTE_MS;
const MAX_PAUSE_MS = 30 * SECOND_MS;

const progress = defineService("embeddings fill", () => ({
  hasBegun: false,
  pauseMs: 0,
  resumeAt: 0,
}));

/** What was waiting when the server stopped is not written down, so every primitive is checked. */
async function* checkAllLater(app: App): AsyncGenerator<void> {
  let cursor: string | undefined;
  do {
    const filters = { type: "memory", cursor, limit: PRIMITIVES_PER_READ };
    const page = await app.store.read((tx) => selectPrimitives(tx, filters));
    for (const { id } of page) embeddings(app).fillLater(id);
    cursor = page.at(-1)?.id;
    yield;
  } while (cursor);
}

function store(
  app: App,
  primitive: PrimitiveRow,
  items: MemoryItem[],
  vectors: (StoredVector | null)[],
): Promise<void> {
  const { id } = primitive;
  return inTurn(app, [id], () =>
    app.store.write(async (tx) => {
      const draft = await Draft.open(tx, app, requireUnpaused(await loadForWriting(tx, id)));
      const slots = await findSlots<Attrs>(
        draft,
        items.map(({ key }) => key),
      );
      const changes = slots.map((slot, index) => ({ slot, vector: vectors[index] ?? null }));
      // A memory may have been edited while the endpoint worked.
      const isSame = ({ live }: Slot<Attrs>, index: number): boolean =>
        live?.attrs.digest === items[index]?.attrs.digest && !live?.attrs.embedding;
      await putVectors(
        draft,
        changes.filter(({ slot, vector }, index) => vector && isSame(slot, index)),
      );
    }, primitive),
  );
}

/** Returns how many of the texts the endpoint refused. */
async function fillBatch(app: App, primitive: PrimitiveRow, ids: string[]): Promise<number> {
  const items = await readData({ app, primitive }, async (view, now) => {
    return (await readSlots<Attrs>(view, ids, now, "whole")).flatMap(({ live }) => live ?? []);
  });
  const texts = items.map((item) => describeMemory(item).text);
  const { vectors, problem } = await embeddings(app).embed(texts, PATIENCE_MS);
  if (problem) throw new EndpointError(problem);
  await store(app, primitive, items, vectors);
  return vectors.filter((vector) => vector === null).length;
}

async function* fillPrimitive(app: App, id: string, model: string): AsyncGenerator<void> {
  const primitive = await app.store.read((tx) => loadPrimitive(tx, id));
  let refused = 0;
  let before: string | undefined;
  do {
    const page = await readData({ app, primitive }, (view, now) => survey(view, before, now));
    const ids = page.filter((each) => !isUsable(each.model, model)).map(({ item }) => item.key);
    for (let start = 0; start < ids.length; start += BATCH) {
      refused += await fillBatch(app, primitive, ids.slice(start, start + BATCH));
      yield;
    }
    before = page.at(-1)?.item.key;
    yield await setImmediate();
  } while (before);
  embeddings(app).noteRefused(id, refused);
}

export async function* fillVectors(app: App): AsyncGenerator<void> {
  const state = progress(app);
  if (!app.embeddings || app.now() < state.resumeAt) return;
  if (!state.hasBegun) yield* checkAllLater(app);
  state.hasBegun = true;

  const { unfilled } = embeddings(app);
  for (const id of [...unfilled]) {
    unfilled.delete(id);
    try {
      yield* fillPrimitive(app, id, app.embeddings.model);
    } catch (error) {
      // It is deleted or paused. Its next recall, if any, asks again.
      if (error instanceof ApiError) continue;
      unfilled.add(id);
      if (!(error instanceof EndpointError)) throw error;
      state.pauseMs = Math.min(MAX_PAUSE_MS, 2 * state.pauseMs || SECOND_MS);
      state.resumeAt = app.now() + state.pauseMs;
      return app.log.warn({ problem: error.message }, "could not fill in vectors; will try again");
    }
  }
  state.pauseMs = 0;
}
