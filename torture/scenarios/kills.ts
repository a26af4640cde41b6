import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { defer, milliseconds } from "@/bench/harness";
import { TestServer } from "@/e2e/support/server";
import { Load } from "../model/load";
import type { Random } from "../random";
import { inspect, report, requireCleanCheck, requireCleanLog, type Scenario } from "../scenario";

/** Which kinds of work that spans commits are under way, each as 0 or 1. */
const LONG_WORK = `SELECT max(chores > 0) AS "clean-up", max(is_receiving_fold) AS "a fold",
  max(is_staged) AS "a large write" FROM lines`;
const MAX_AIMING_MS = 3000;

/** The late part, since loading the code comes first and touches no data. */
async function killWhileStarting(
  server: TestServer,
  random: Random,
  startMs: number,
): Promise<boolean> {
  const isReady = server.start().then(
    () => true,
    () => false,
  );
  await Promise.race([isReady, setTimeout(random.between(startMs / 2, startMs))]);
  assert.equal(await server.stop("SIGKILL"), null, `it ended by itself: ${server.stderr}`);
  return !(await isReady);
}

/** Folds and large writes are brief, so half of the kills wait for one. */
async function awaitMoment(server: TestServer, random: Random): Promise<void> {
  await setTimeout(random.between(20, 800));
  if (random.oneIn(2)) return;
  const work = random.pick(["a fold", "a large write"]);
  const end = Date.now() + MAX_AIMING_MS;
  while (!inspect(server, LONG_WORK)[work] && Date.now() < end) await setTimeout(10);
  await setTimeout(random.between(0, 20));
}

async function killUnderLoad(server: TestServer, random: Random, load: Load): Promise<void> {
  const killed = new AbortController();
  const isCutOff = (error: NodeJS.ErrnoException): boolean =>
    killed.signal.aborted && /ECONN|EPIPE/.test(error.code ?? "");
  const running = load.run(server.api, killed.signal, isCutOff);
  await Promise.race([running, awaitMoment(server, random)]).finally(() => killed.abort());
  const [status] = await Promise.all([server.stop("SIGKILL"), running]);
  assert.equal(status, null, `it ended by itself: ${server.stderr}`);
}

export const kills: Scenario = async ({ random, isShort }) => {
  const total = isShort ? 8 : 200;
  const server = new TestServer();
  defer(() => server.dispose());
  let startMs = await milliseconds(() => server.start());
  const load = await Load.prepare(server.api, random);
  const during: Record<string, number> = { startup: 0 };
  let isRunning = true;

  for (let count = 1; count <= total; count++) {
    if (isRunning) await killUnderLoad(server, random, load);
    const found = isRunning
      ? inspect(server, LONG_WORK)
      : { startup: Number(await killWhileStarting(server, random, startMs)) };
    for (const [work, hit] of Object.entries(found)) during[work] = (during[work] ?? 0) + hit;
    requireCleanLog(server);
    await requireCleanCheck(server);

    isRunning = count === total || count % 6 !== 0;
    if (isRunning) {
      startMs = await milliseconds(() => server.start());
      await load.verify(server.api);
    }
    if (count % 20 === 0 && count < total) report(`${count} kills so far`);
  }

  const { done, undone } = load.unanswered;
  const moments = Object.entries(during).map(([work, count]) => `${count} during ${work}`);
  report(`${total} kills: ${moments.join(", ")}; the check was clean after each`);
  report(`${load.answered} answered writes, none lost`);
  report(`of the calls cut off, ${done} took effect whole and ${undone} not at all`);
};
