// KV on a disk whose every sync takes 5 ms more, simulated by a library that the server preloads.
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { join } from "node:path";
import { benchServer, type Figure, median, progress } from "@/bench/harness";
import { filledStore, getRequests, putRequests, range } from "@/bench/kv-data";
import { tempFolder } from "@/bench/peer";
import { type Round, wrkLoad } from "@/bench/wrk";
import { createKey } from "@/e2e/support/fixtures";
import { requireProgram } from "@/e2e/support/packages";

const KEYS = 100_000;
const SYNC_MS = 5;
const WRITERS = 64;
const READERS = 4;
const ROUNDS = 5;
const SECONDS = 4;

function slowDisk(): { env: Record<string, string>; syncs(): number } {
  requireProgram("cc", "build-essential");
  const folder = tempFolder();
  const [library, tally] = [join(folder, "slow-sync.so"), join(folder, "tally")];
  const source = join(import.meta.dirname, "../slow-sync.c");
  execFileSync("cc", ["-shared", "-fPIC", "-O2", "-o", library, source]);
  return {
    env: { LD_PRELOAD: library, SYNC_TALLY: tally, SYNC_DELAY_US: `${SYNC_MS * 1000}` },
    syncs: () => statSync(tally).size,
  };
}

export default async function slowDiskSuite(): Promise<Figure[]> {
  const disk = slowDisk();
  const server = await benchServer({ env: disk.env });
  const store = await filledStore(server.api, KEYS);
  const { api } = await createKey(server.api, { group: store.group, tools: ["kv_get", "kv_set"] });
  const puts = putRequests(store, range(KEYS));
  const write = wrkLoad(api, puts, WRITERS);
  const read = wrkLoad(api, getRequests(store, range(KEYS)), READERS);

  progress("One writer");
  const alone = await wrkLoad(api, puts, 1)(2);
  if (alone.perSecond > 1000 / SYNC_MS) throw new Error("The disk has not been slowed down.");

  progress(`${WRITERS} writers`);
  await write(2);
  const syncsBefore = disk.syncs();
  const together = await write(2 * SECONDS);
  const writesPerSync = together.count / (disk.syncs() - syncsBefore);

  progress("Reads beside them");
  const reads: Round[] = [];
  await read(2);
  while (reads.length < ROUNDS) {
    const [round] = await Promise.all([read(SECONDS), write(SECONDS)]);
    reads.push(round);
  }
  return [
    {
      name: `Slow disk: put, ${WRITERS} writers`,
      unit: "req/s",
      value: together.perSecond,
      peer: { name: "one writer", value: alone.perSecond },
    },
    {
      name: "Slow disk: puts that share a sync",
      unit: "puts",
      value: writesPerSync,
      target: { atLeast: WRITERS / 4 },
    },
    {
      name: `Slow disk: get beside ${WRITERS} writers, p99`,
      unit: "ms",
      value: median(reads.map((round) => round.p99Milliseconds)),
      target: { atMost: 5 },
    },
  ];
}
