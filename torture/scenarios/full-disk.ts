import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { defer } from "@/bench/harness";
import { ok } from "@/e2e/support/client";
import { createPrimitive } from "@/e2e/support/fixtures";
import { startServer, type TestServer } from "@/e2e/support/server";
import { canMount, type SmallDisk, smallDisk } from "@/e2e/support/small-disk";
import { Load } from "../model/load";
import type { Random } from "../random";
import { eventually, report, requireCleanCheck, requireCleanLog, type Scenario } from "../scenario";

const NO_ROOM = /ENOSPC|SQLITE_FULL|SHMSIZE|storage_full/;

async function serverOnDisk(mebibytes: number): Promise<[TestServer, SmallDisk]> {
  const disk = await smallDisk(mebibytes);
  defer(() => disk.dispose());
  const server = await startServer(disk.options);
  defer(() => server.dispose());
  return [server, disk];
}

/** Another program takes the whole disk, at random moments of the mixed load. */
async function filledByOthers(random: Random, times: number): Promise<void> {
  const [server, disk] = await serverOnDisk(256);
  const load = await Load.prepare(server.api, random);
  let refusals = 0;
  for (let round = 0; round < times; round++) {
    const stop = new AbortController();
    const refusalsBefore = refusals;
    const isRefusal = ({ message }: Error): boolean =>
      /answered 507/.test(message) && ++refusals > 0;
    const fillForAWhile = async (): Promise<void> => {
      await setTimeout(random.between(100, 1000));
      await eventually(() => {
        disk.fill();
        assert.ok(refusals > refusalsBefore + 50, "the full disk refuses nothing");
      });
      await ok(server.api.get("/v1/primitives"));
      disk.unfill();
      await setTimeout(random.between(0, 500));
      stop.abort();
    };
    await Promise.all([load.run(server.api, stop.signal, isRefusal), fillForAWhile()]).finally(() =>
      stop.abort(),
    );
    await load.verify(server.api);
    await requireCleanCheck(server, disk.options);
  }
  requireCleanLog(server, NO_ROOM);
  report(
    `filled ${times} times: ${load.answered} writes kept, and ${refusals} refused whole with 507`,
  );
}

/** The server fills the disk itself, is restarted on it, and a delete makes room. */
async function filledByItself(type: "kv" | "storage"): Promise<void> {
  const [server, disk] = await serverOnDisk(32);
  const [{ path }, other] = [
    await createPrimitive(server.api, type),
    await createPrimitive(server.api, "kv"),
  ];
  const value = "x".repeat(200_000);
  let count = 0;
  for (let status = 200; status !== 507; count++) {
    const url = `${path}/${type === "kv" ? "keys" : "objects"}/${count}`;
    ({ status } = await server.api.put(url, { value: value + count }));
    assert.ok(status === 200 || status === 507, `a write answered ${status}`);
  }
  const { api } = await server.restart("SIGKILL");
  assert.equal((await ok(api.get(`${path}/stats`))).items, count - 1);
  await ok(api.delete(path));
  for (let key = 0; key < count / 2; key++) {
    await eventually(() => ok(api.put(`${other.path}/keys/${key}`, { value })));
  }
  await requireCleanCheck(server, disk.options);
  report(`filled by ${type} writes: it restarted, and a delete made room`);
}

export const fullDisk: Scenario = async ({ random, isShort }) => {
  if (!canMount) return report("skipped: it needs `unshare -rm` to mount a small disk");
  await filledByOthers(random, isShort ? 2 : 20);
  await filledByItself("kv");
  await filledByItself("storage");
};
