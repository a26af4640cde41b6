import { setImmediate } from "node:timers/promises";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import {
  BURST_MS,
  MAX_BUSY_CALLS_PER_KEY,
  MAX_JSON_BODY_BYTES,
  MAX_OPEN_CALLS_PER_KEY,
  MAX_UNREAD_BYTES_PER_KEY,
} from "@/lib/core/limits";
import { senderOf } from "./sender";
import { Shares } from "./shares";

let shares: Shares;
beforeEach(() => {
  shares = new Shares();
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
});

const open = (count: number, key = "a", isBusy = true) =>
  Array.from({ length: count }, () => shares.open(key, isBusy));

/** Which of them resolve with nothing more happening. */
async function resolved(promises: Promise<void>[]) {
  const flags = promises.map(() => false);
  for (const [index, promise] of promises.entries()) void promise.then(() => (flags[index] = true));
  for (let turn = 0; turn < 5; turn++) await setImmediate();
  return flags;
}

test("a burst is let in, and calls that stay piled up are refused to that key alone", () => {
  const calls = open(4 * MAX_BUSY_CALLS_PER_KEY);
  vi.advanceTimersByTime(BURST_MS);
  expect(() => open(1)).toThrow("512 calls under way");
  const others = [...open(1, "b"), ...open(1, "a", false)];

  for (const call of calls.splice(MAX_BUSY_CALLS_PER_KEY - 1)) call.close();
  calls.push(...open(1));
  expect(() => open(1)).toThrow("under way");
  for (const call of [...calls, ...others]) call.close();
  expect(shares.byKey.size).toBe(0);
});

test("calls that only wait are limited by their number alone", () => {
  open(MAX_OPEN_CALLS_PER_KEY - 1, "a", false);
  vi.advanceTimersByTime(BURST_MS);
  open(1);
  expect(() => open(1, "a", false)).toThrow("10000 calls open");
});

test("a key's heavy calls take a small part of each turn, and all start in order", async () => {
  const started: (number | string)[] = [];
  const heavy = open(100).map(async (call, index) => {
    await call.turn();
    vi.advanceTimersByTime(10);
    started.push(index);
  });
  await setImmediate();
  await shares.open("b", true).turn();
  expect(started.length).toBeLessThan(6);
  await Promise.all(heavy);
  expect(started).toEqual(heavy.map((_, index) => index));
});

test("large bodies wait for their key's room and for the server's, and a caller who left takes none", async () => {
  const calls = [...open(4), ...open(2, "b")];
  const rooms = calls.map((call) => call.makeRoom(MAX_JSON_BODY_BYTES));
  expect(await resolved(rooms)).toEqual([true, true, false, false, true, false]);
  for (const index of [2, 0, 1]) calls[index]!.close();
  expect(await resolved(rooms)).not.toContain(false);
});

test("a key whose answers are not read starts nothing until they are", async () => {
  const unread = shares.open("a", true);
  unread.awaitReader(MAX_UNREAD_BYTES_PER_KEY + 1);
  const turns = [...open(1), ...open(1, "b")].map((call) => call.turn());
  expect(await resolved(turns)).toEqual([false, true]);
  unread.close();
  await turns[0];
});

test("the spelling of the header gives a key no second share", () => {
  const senders = ["Bearer k", "bearer   k"].map((authorization) =>
    senderOf({ authorization }, ""),
  );
  expect(senders).toEqual(["k", "k"]);
  expect(senderOf({ cookie: "x=1; primitives_session=s" }, "")).toBe("s");
});
