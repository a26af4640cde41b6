import { selectKeysInEpochs } from "@/lib/store/queries/records";
import type { Writer } from "@/lib/store/store";
import {
  createLine,
  loadLine,
  moveLine,
  type Point,
  publishedPoint,
  requestCleanUp,
} from "./lines";

/** The head's present point, which no later write changes. Pin it or branch from it at once. */
export async function freeze(tx: Writer, head: number): Promise<Point> {
  const line = await loadLine(tx, head);
  if (!line.is_staged) await moveLine(tx, head, { epoch: line.epoch + 1, held_epoch: line.epoch });
  return publishedPoint(line);
}

/** Gives up a head. Its rows stay for as long as a pin or a child can see them. */
export async function closeHead(tx: Writer, head: number): Promise<void> {
  const line = await loadLine(tx, head);
  await moveLine(tx, head, { is_head: 0, is_staged: 0 });
  await requestCleanUp(tx, publishedPoint(line));
  await requestCleanUp(tx, { line: head, epoch: line.epoch });
}

/** Hides the head's writes from readers until `publishStage`, however many commits they take. */
export async function beginStage(tx: Writer, head: number): Promise<void> {
  await freeze(tx, head);
  await moveLine(tx, head, { is_staged: 1 });
}

export async function publishStage(tx: Writer, head: number): Promise<void> {
  const before = publishedPoint(await loadLine(tx, head));
  await moveLine(tx, head, { is_staged: 0 });
  await requestCleanUp(tx, before);
}

/** Leaves the staged writes behind in constant time, and returns the head to use from now on. */
export async function abandonStage(tx: Writer, head: number): Promise<number> {
  const { epoch } = await loadLine(tx, head);
  if (
    !(await tx.one(selectKeysInEpochs, { line: head, above: epoch - 1, upTo: epoch, limit: 1 }))
  ) {
    // Nothing was written, and a new head would have the whole line folded into it.
    await publishStage(tx, head);
    return head;
  }
  const successor = await createLine(tx, await freeze(tx, head));
  await closeHead(tx, head);
  return successor;
}
