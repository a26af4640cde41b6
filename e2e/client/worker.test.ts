import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { uniqueName } from "@/e2e/support/fixtures";
import { PATIENTLY, useServer } from "@/e2e/support/vitest";
import { type JobHandler, Primitives, type WorkOptions } from "@/lib/client";

const server = await useServer();
const client = new Primitives({ url: server.url, key: server.accountKey });

async function startWorker(handler: JobHandler<number>, options?: WorkOptions) {
  const queues = await client.create("queue", uniqueName("jobs"));
  const stopping = new AbortController();
  const errors: unknown[] = [];
  const done = queues.work("q", handler, {
    signal: stopping.signal,
    onError: (error) => errors.push(error),
    ...options,
  });
  onTestFinished(() => stopping.abort());
  return { queues, errors, done, stop: () => stopping.abort() };
}

function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

test("it runs each job once, so many at a time, and nacks those that throw", async () => {
  const started: number[] = [];
  const { open, opened } = gate();
  const { queues, errors } = await startWorker(
    async ({ body }) => {
      started.push(body);
      await opened;
      if (body === 4) throw new Error("bounced");
    },
    { concurrency: 3, lease: 600 },
  );
  await queues.sendMany(
    "q",
    [0, 1, 2, 3, 4, 5, 6].map((body) => ({ body, max_attempts: 1 })),
  );
  await expect.poll(() => started, PATIENTLY).toEqual([0, 1, 2]);
  expect(await queues.count("q")).toMatchObject({ leased: 3, ready: 4 });
  open();
  await expect
    .poll(() => queues.jobs("q").all(), PATIENTLY)
    .toMatchObject([{ body: 4, state: "dead", last_error: "Error: bounced" }]);
  expect(started).toEqual([0, 1, 2, 3, 4, 5, 6]);
  expect(errors).toHaveLength(1);
});

test("it renews the lease of a long job, and finishes it after being stopped", async () => {
  const { open, opened } = gate();
  let firstExpiry = Number.POSITIVE_INFINITY;
  const { queues, done, stop } = await startWorker(
    (job) => {
      firstExpiry = job.lease_expires_at;
      stop();
      return opened;
    },
    { lease: 3 },
  );
  const { id } = await queues.send("q", 1);
  await expect
    .poll(async () => ((await queues.job("q", id)).lease_expires_at ?? 0) - firstExpiry, PATIENTLY)
    .toBeGreaterThan(0);
  open();
  await done;
  expect(await queues.jobs("q").all()).toEqual([]);
});

test("a handler hears that its job was taken away", async () => {
  const { queues, errors } = await startWorker(
    async ({ id }, lost) => {
      await Promise.all([once(lost, "abort"), queues.deleteJob("q", id)]);
    },
    { lease: 0.3 },
  );
  await queues.send("q", 1, { max_attempts: 100 });
  await expect.poll(() => String(errors[0]), PATIENTLY).toMatch(/lease on job \w+ was lost/);
});

test("it outlasts a pause, and ends when its primitive is gone", async () => {
  const seen: number[] = [];
  const { queues, errors, done } = await startWorker(({ body }) => seen.push(body));
  await queues.pause();
  await expect.poll(() => errors[0], PATIENTLY).toMatchObject({ code: "paused" });
  await queues.resume();
  await queues.send("q", 7);
  await expect.poll(() => seen, PATIENTLY).toEqual([7]);
  await Promise.all([expect(done).rejects.toMatchObject({ code: "not_found" }), queues.destroy()]);
});

test("an onError that throws ends it, once the failed job is given back", async () => {
  const bounce = () => Promise.reject(new Error("bounced"));
  const onError = (error) => {
    throw error;
  };
  const { queues, done } = await startWorker(bounce, { onError });
  await Promise.all([expect(done).rejects.toThrow("bounced"), queues.send("q", 1)]);
  expect(await queues.jobs("q").all()).toMatchObject([{ last_error: "Error: bounced" }]);
});
