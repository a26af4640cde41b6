import { writeSync } from "node:fs";
import { workerData } from "node:worker_threads";
import { MAX_SQL_SCRATCH_BYTES, MAX_SQL_WORKER_MEMORY_BYTES } from "@/lib/core/limits";
import type { Verdict } from "./protocol";
import { CELL, CONDEMNED, IDLE } from "./watch";

const TICK_MS = 20;
const BLOCK_BYTES = 512;

const { cells, serverPid } = workerData as { cells: Int32Array; serverPid: number };
let seen = { serial: IDLE, at: 0, writtenBytes: 0 };

function writtenBytes(): number {
  return process.resourceUsage().fsWrite * BLOCK_BYTES;
}

function passedLimit(): Verdict["limit"] | undefined {
  if (performance.now() - seen.at >= Atomics.load(cells, CELL.timeoutMs)) return "time";
  if (process.memoryUsage.rss() > MAX_SQL_WORKER_MEMORY_BYTES) return "memory";
  if (writtenBytes() - seen.writtenBytes > MAX_SQL_SCRATCH_BYTES) return "disk";
  return undefined;
}

function tick(): void {
  // A process that is inside a statement would not notice that the server was killed.
  if (process.ppid !== serverPid) process.kill(process.pid, "SIGKILL");

  const serial = Atomics.load(cells, CELL.running);
  if (serial === IDLE) return;
  if (serial !== seen.serial)
    seen = { serial, at: performance.now(), writtenBytes: writtenBytes() };
  const limit = passedLimit();
  if (!limit || Atomics.compareExchange(cells, CELL.running, serial, CONDEMNED) !== serial) return;

  const verdict: Verdict = {
    limit,
    call: Atomics.load(cells, CELL.call),
    committed: Atomics.load(cells, CELL.committed) === 1,
  };
  try {
    writeSync(1, JSON.stringify(verdict));
  } finally {
    process.kill(process.pid, "SIGKILL");
  }
}

setInterval(tick, TICK_MS);
