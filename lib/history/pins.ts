import {
  deleteExpiredPins,
  deletePin,
  insertPin,
  type PinRemoval,
  selectExpiredPins,
  selectLastHeldEpoch,
  selectNextHeldEpoch,
  selectPin,
  updatePinExpiry,
} from "@/lib/store/queries/lines";
import type { LineRow, PinRow } from "@/lib/store/schema/history";
import type { Reader, Store, Writer } from "@/lib/store/store";
import { type Point, publishedPoint, requestCleanUp } from "./lines";

/** A point that clean-up keeps readable. */
export type Pin = PinRow;

/** Give `expiresAt` to a pin that nothing would release after a crash. */
export async function pin(tx: Writer, point: Point, expiresAt: number | null = null): Promise<Pin> {
  const { line, epoch } = point;
  return (await tx.one(insertPin, { line, epoch, expires_at: expiresAt })) as Pin;
}

export function findPin(tx: Reader, id: number): Promise<Pin | undefined> {
  return tx.one(selectPin, { id });
}

export async function extendPin(tx: Writer, id: number, expiresAt: number): Promise<void> {
  await tx.run(updatePinExpiry, { id, expires_at: expiresAt });
}

/** The one way in which pins go, so that clean-up hears of each. Returns how many went. */
export async function releasePins<Params>(
  tx: Writer,
  removal: PinRemoval<Params>,
  params: Params,
): Promise<number> {
  const released = await tx.all(removal, params);
  for (const point of released) await requestCleanUp(tx, point);
  return released.length;
}

export async function releasePin(tx: Writer, id: number): Promise<void> {
  await releasePins(tx, deletePin, { id });
}

export async function* releaseExpiredPins(store: Store, now: number): AsyncGenerator<void> {
  while (await store.read((tx) => tx.one(selectExpiredPins, { now }))) {
    await store.write((tx) => releasePins(tx, deleteExpiredPins, { now }));
    yield;
  }
}

/** For each epoch, the lowest from it up at which a pin, a child or the head itself sees the line. */
export async function nextSeenEpochs(
  tx: Reader,
  line: LineRow,
  epochs: readonly number[],
): Promise<Map<number, number | undefined>> {
  const asked = [...new Set(epochs)].map((epoch) => ({ line: line.id, epoch }));
  const held = await tx.oneEach(selectNextHeldEpoch, asked);
  const ownEpochs = line.is_head ? [publishedPoint(line).epoch, line.epoch] : [];
  return new Map(
    asked.map(({ epoch }, index) => [
      epoch,
      held[index]?.epoch ?? ownEpochs.find((own) => own >= epoch),
    ]),
  );
}

/** The highest epoch at which anything sees the line. Without one, the line is garbage. */
export async function lastSeenEpoch(tx: Reader, line: LineRow): Promise<number | undefined> {
  return line.is_head ? line.epoch : lastHeldEpoch(tx, line);
}

/** The highest epoch that must not change. */
export async function lastHeldEpoch(tx: Reader, line: LineRow): Promise<number | undefined> {
  if (line.is_staged) return publishedPoint(line).epoch;
  return (await tx.one(selectLastHeldEpoch, { line: line.id }))?.epoch ?? undefined;
}
