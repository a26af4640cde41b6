import { randomInt } from "node:crypto";
import { monotonicFactory } from "ulid";

// The library's own source asks the system for one byte at a time; `randomInt` is buffered.
const ulid = monotonicFactory(() => randomInt(32) / 32);

/** A lowercase ULID. Ids made by one process ascend. */
export function newId(): string {
  return ulid().toLowerCase();
}
