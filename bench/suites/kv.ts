// KV gets and puts against etcd's HTTP gateway. Both sync each write to disk before they answer.
// We also check a scoped key and write an audit entry; etcd runs with authentication off.
import { benchServer, type Figure, inParallel, progress } from "@/bench/harness";
import { filledStore, getRequests, keyAt, putRequests, range, valueFor } from "@/bench/kv-data";
import { freePort, startPeer, tempFolder } from "@/bench/peer";
import { compareLoads, wrkLoad } from "@/bench/wrk";
import { Client, ok } from "@/e2e/support/client";
import { createKey } from "@/e2e/support/fixtures";
import { requireProgram } from "@/e2e/support/packages";

const KEYS = 100_000;
const LENGTH = { rounds: 5, seconds: 3 };
const LOWER_P99 = { atMost: 1 };

function base64(text: string): string {
  return Buffer.from(text).toString("base64");
}

function etcdEntry(index: number, seed: number | string): object {
  return { key: base64(keyAt(index)), value: base64(valueFor(seed)) };
}

async function filledEtcd(): Promise<Client> {
  requireProgram("etcd", "etcd-server");
  const etcd = new Client(`http://127.0.0.1:${await freePort()}`);
  const peerUrl = `http://127.0.0.1:${await freePort()}`;
  const args = [
    `--data-dir=${tempFolder()}`,
    `--listen-client-urls=${etcd.url}`,
    `--advertise-client-urls=${etcd.url}`,
    `--listen-peer-urls=${peerUrl}`,
    `--initial-advertise-peer-urls=${peerUrl}`,
    `--initial-cluster=default=${peerUrl}`,
  ];
  const everything = { key: base64("\0"), range_end: base64("\0"), count_only: true };
  const count = async (): Promise<number> =>
    Number((await ok(etcd.post("/v3/kv/range", everything))).count);
  const env = { ...process.env, ETCD_UNSUPPORTED_ARCH: process.arch };
  await startPeer("etcd", args, count, { env });

  progress("Loading etcd");
  await inParallel(KEYS / 100, 8, (batch) => {
    const indexes = range(100).map((offset) => batch * 100 + offset);
    const success = indexes.map((index) => ({ request_put: etcdEntry(index, index) }));
    return ok(etcd.post("/v3/kv/txn", { success }));
  });
  // etcd answers 200 for a missing key, so wrk alone would not notice an empty store.
  if ((await count()) !== KEYS) throw new Error("etcd does not hold every key.");
  return etcd;
}

export default async function kv(): Promise<Figure[]> {
  const etcd = await filledEtcd();
  const server = await benchServer();
  const store = await filledStore(server.api, KEYS);
  const { api } = await createKey(server.api, { group: store.group, tools: ["kv_get", "kv_set"] });
  const indexes = range(KEYS);

  progress("Gets");
  // On one node a serializable read is as fresh as the default kind, and faster.
  const etcdGets = indexes.map((index) => ({
    method: "POST",
    path: "/v3/kv/range",
    body: JSON.stringify({ key: base64(keyAt(index)), serializable: true }),
  }));
  const gets = await compareLoads(
    "KV get",
    wrkLoad(api, getRequests(store, indexes)),
    { name: "etcd", load: wrkLoad(etcd, etcdGets) },
    { atLeast: 3 },
    LENGTH,
  );

  progress("Puts");
  const etcdPuts = indexes.map((index) => ({
    method: "POST",
    path: "/v3/kv/put",
    body: JSON.stringify(etcdEntry(index, `new ${index}`)),
  }));
  const puts = await compareLoads(
    "KV put",
    wrkLoad(api, putRequests(store, indexes)),
    { name: "etcd", load: wrkLoad(etcd, etcdPuts) },
    { atLeast: 2 },
    LENGTH,
  );
  return [...gets, ...puts].map((figure) => ({ ...figure, target: figure.target ?? LOWER_P99 }));
}
