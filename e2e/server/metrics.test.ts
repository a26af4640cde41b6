import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { createKey, createPrimitive } from "@/e2e/support/fixtures";
import { expectError, PATIENTLY, useServer } from "@/e2e/support/vitest";

const { api } = await useServer();

/** Each sample's value, by its name and labels. */
async function scrape(): Promise<Record<string, number>> {
  const { text, headers } = await api.get("/metrics");
  expect(headers["content-type"]).toBe("text/plain; version=0.0.4; charset=utf-8");
  const samples = text.split("\n").filter((line) => line && !line.startsWith("#"));
  return Object.fromEntries(
    samples.map((line) => line.split(/ (?=\S+$)/)).map(([name, value]) => [name, Number(value)]),
  );
}

test("only an account key may read them", async () => {
  await expectError(api.as().get("/metrics"), "401 unauthorized");
  const agent = await createKey(api, { group: "default" });
  await expectError(agent.api.get("/metrics"), "403 forbidden");
});

test("requests are counted by route and status, and never by what a caller sent", async () => {
  const { path } = await createPrimitive(api, "kv");
  await ok(api.put(`${path}/keys/private`, { value: 1 }));
  for (const key of ["private", "private", "missing"]) await api.get(`${path}/keys/${key}`);
  await api.get("/v1/private");

  const metrics = await scrape();
  expect(metrics).toMatchObject({
    'primitives_requests_total{route="kv.set",status="200"}': 1,
    'primitives_requests_total{route="kv.get",status="200"}': 2,
    'primitives_requests_total{route="kv.get",status="404"}': 1,
    'primitives_requests_total{route="unknown",status="404"}': 1,
    'primitives_request_duration_seconds_bucket{route="kv.get",le="+Inf"}': 3,
    'primitives_request_duration_seconds_count{route="kv.get"}': 3,
    primitives_groups: 1,
    primitives_primitives: 1,
    primitives_stored_bytes: (await ok(api.get(path))).size_bytes,
    primitives_servers: 1,
  });
  const buckets = Object.keys(metrics)
    .filter((name) => name.includes('_bucket{route="kv.get"'))
    .map((name) => metrics[name]!);
  expect(buckets).toEqual(buckets.toSorted((low, high) => low - high));
  expect(Object.keys(metrics).join()).not.toContain("private");
});

test("jobs and the process are there too", async () => {
  const rounds = 'primitives_job_runs_total{name="clean-up",outcome="ok"}';
  await expect.poll(async () => (await scrape())[rounds], PATIENTLY).toBeGreaterThan(1);
  const metrics = await scrape();
  expect(metrics.process_resident_memory_bytes).toBeGreaterThan(0);
  expect(metrics.primitives_disk_free_bytes).toBeGreaterThan(0);
});
