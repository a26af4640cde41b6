import { ApiError } from "@/lib/core/errors";
import type { Head } from "@/lib/history/head";
import type { Point } from "@/lib/history/lines";
import { findPin, type Pin, pin, releasePin } from "@/lib/history/pins";
import type { View } from "@/lib/history/view";
import {
  deleteForkBasesOf,
  insertForkBase,
  selectFirstForkBase,
} from "@/lib/store/queries/fork-bases";
import type { Reader, Writer } from "@/lib/store/store";

/** Which pin the last merge took is a record of the source, so that a restore rewinds it. */
const LAST_MERGE_PREFIX = "#merged ";

/** Pins a point of a fork for as long as both it and its source exist. */
export async function addForkBase(
  tx: Writer,
  fork: string,
  source: string,
  point: Point,
): Promise<number> {
  const { id } = await pin(tx, point);
  await tx.run(insertForkBase, { pin: id, fork, source });
  return id;
}

/** Lets go of some bases of a primitive that is being deleted, or of its forks, and counts them. */
export async function dropForkBases(tx: Writer, id: string, limit: number): Promise<number> {
  const bases = await tx.all(deleteForkBasesOf, { id, limit });
  for (const base of bases) await releasePin(tx, base.pin);
  return bases.length;
}

export async function whereForkBegan(tx: Reader, fork: string): Promise<Pin> {
  const first = await tx.one(selectFirstForkBase, { fork });
  if (first) return (await findPin(tx, first.pin)) as Pin;
  throw new ApiError(
    "not_found",
    "this primitive has no base: it is not a fork, or its source is gone",
  );
}

/** The id of the pin that the last merge of a fork took, if there was one. */
export async function lastMerge(source: View, fork: string): Promise<number | undefined> {
  const merged = await source.getMeta(LAST_MERGE_PREFIX + fork);
  return merged === undefined ? undefined : Number(merged);
}

/** The last state of the fork that the source has taken in. */
export async function mergeBase(source: View, fork: string): Promise<Pin> {
  const merged = await lastMerge(source, fork);
  return (merged && (await findPin(source.tx, merged))) || whereForkBegan(source.tx, fork);
}

export async function recordMerge(
  head: Head,
  source: string,
  fork: string,
  taken: Point,
): Promise<void> {
  await head.put(LAST_MERGE_PREFIX + fork, String(await addForkBase(head.tx, fork, source, taken)));
}
