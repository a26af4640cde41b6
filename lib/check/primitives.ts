import { UNDO_LIFETIME_MS } from "@/lib/core/limits";
import type { PrimitiveType } from "@/lib/core/tools";
import { findPin } from "@/lib/history/pins";
import { type View, viewAt, viewOfHead } from "@/lib/history/view";
import { compareCount, type Recount, recountItems } from "@/lib/primitives/recount";
import { snapshotsOf } from "@/lib/primitives/snapshots";
import { readTotals } from "@/lib/primitives/totals";
import { selectBranches } from "@/lib/store/queries/branches";
import { selectPrimitives } from "@/lib/store/queries/primitives";
import { selectUndoPoint } from "@/lib/store/queries/undo-points";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import type { Reader } from "@/lib/store/store";
import { recountPages } from "@/lib/types/db/recount";
import { recountFiles } from "@/lib/types/fs/recount";
import { recountMemories } from "@/lib/types/memory/recount";
import { recountQueues } from "@/lib/types/queue/recount";
import { recountObjects } from "@/lib/types/storage/recount";
import { recountSecrets } from "@/lib/types/vault/recount";
import type { Findings } from "./findings";

const PRIMITIVES_PER_READ = 500;

const RECOUNTS: Record<PrimitiveType, Recount> = {
  kv: recountItems,
  db: recountPages,
  fs: recountFiles,
  queue: recountQueues,
  memory: recountMemories,
  vault: recountSecrets,
  storage: recountObjects,
};

/** One state of a primitive. A head's row has copies of some of its totals. */
interface State {
  /** Follows the primitive's name in a fault. */
  label: string;
  open(): Promise<View>;
  copies?: { size_bytes: number; due_at?: number | null };
}

async function* headsOf(tx: Reader, primitive: PrimitiveRow): AsyncGenerator<State> {
  yield { label: "", open: () => viewOfHead(tx, primitive.line), copies: primitive };
  if (primitive.type !== "db") return;
  for (const branch of await tx.all(selectBranches, { primitive: primitive.id })) {
    const label = `, branch ${branch.name}`;
    yield { label, open: () => viewOfHead(tx, branch.line), copies: branch };
  }
}

/** A pin that is missing has been reported already. */
async function* pastsOf(tx: Reader, { id }: PrimitiveRow): AsyncGenerator<State> {
  const snapshots = [];
  for await (const snapshot of snapshotsOf(tx, id)) snapshots.push(snapshot);
  const undo = await tx.one(selectUndoPoint, { primitive: id });
  const pinned = snapshots.map(({ id, pin }) => ({ label: `, snapshot ${id}`, pin }));
  if (undo) pinned.push({ label: ", undo point", pin: undo.pin });
  for (const { label, pin } of pinned) {
    const point = await findPin(tx, pin);
    if (point) yield { label, open: async () => viewAt(tx, point) };
  }
}

async function checkState(
  primitive: PrimitiveRow,
  { open, copies }: State,
  fault: (problem: string) => void,
): Promise<void> {
  const subject = { view: await open(), lastVersion: primitive.version, fault };
  const totals = await readTotals(subject.view);
  const { items = totals.items, bytes } = await RECOUNTS[primitive.type](subject);
  compareCount(subject, "items", items, totals.items);
  compareCount(subject, "bytes", bytes, totals.bytes);
  if (!copies) return;
  compareCount(subject, "listed size", copies.size_bytes, totals.bytes);
  if (copies.due_at !== undefined && copies.due_at !== totals.dueAt) {
    fault(`its next sweep is listed at ${copies.due_at}, but due at ${totals.dueAt}`);
  }
}

async function checkPrimitive(
  tx: Reader,
  primitive: PrimitiveRow,
  findings: Findings,
  isDeep: boolean,
): Promise<void> {
  const name = `${primitive.type} ${primitive.group_name}/${primitive.name} (${primitive.id})`;
  const undo = await tx.one(selectUndoPoint, { primitive: primitive.id });
  if (undo && undo.created_at + UNDO_LIFETIME_MS > Date.now() && !(await findPin(tx, undo.pin))) {
    findings.add(name, "its undo point has no pin");
  }
  for (const statesOf of isDeep ? [headsOf, pastsOf] : [headsOf]) {
    for await (const state of statesOf(tx, primitive)) {
      await findings.about(name + state.label, (fault) => checkState(primitive, state, fault));
      findings.checked.states++;
    }
  }
  findings.checked.primitives++;
}

export async function checkPrimitives(
  tx: Reader,
  findings: Findings,
  isDeep: boolean,
): Promise<void> {
  let cursor: string | undefined;
  do {
    const batch = await selectPrimitives(tx, { cursor, limit: PRIMITIVES_PER_READ });
    for (const primitive of batch) await checkPrimitive(tx, primitive, findings, isDeep);
    cursor = batch.at(-1)?.id;
  } while (cursor);
}
