import { fromUint8Array } from "js-base64";
import { api, hasStatus } from "@/components/api/request";
import { primitiveRequest } from "@/components/primitive/context";
import type { PrimitiveInfo } from "@/lib/primitives/schemas";

const PLAN_KEY = "run:1042:plan";
const PLAN = {
  goal: "Find out why order 7731 was charged twice, and refund it",
  customer_id: 248480010225057793n,
  budget: { tokens: 40_000, usd: 0.75 },
  steps: [
    { tool: "orders.lookup", status: "done", took_ms: 212 },
    { tool: "payments.list", status: "done", took_ms: 486 },
    { tool: "payments.refund", status: "waiting", needs_approval: true },
  ],
  result: null,
};
const TRANSCRIPT = "user: I was charged twice for order 7731.\nagent: Let me look that up.\n";

const SETTINGS = [
  { key: "config:model", value: { temperature: 0.2, max_steps: 12 } },
  { key: "config:tools", value: ["orders.lookup", "payments.list", "payments.refund"] },
  { key: "count:runs", value: 1042 },
  { key: "user:17:prefs", value: { language: "de", tone: "brief" } },
  { key: "user:42:prefs", value: { language: "en", tone: "friendly" } },
];
const RUN = [
  { key: PLAN_KEY, value: PLAN },
  {
    key: "run:1042:transcript",
    value: fromUint8Array(new TextEncoder().encode(TRANSCRIPT)),
    encoding: "bytes",
  },
  { key: "lock:order:7731", value: { held_by: "run:1042" }, ttl: "15m" },
  { key: "user:42:session", value: { last_run: 1042 }, ttl: "1d" },
];

/** Creates its group too, if that is missing. */
export async function createKvStore(group: string, name: string): Promise<PrimitiveInfo> {
  await api({ method: "POST", path: "/v1/groups", body: { name: group } }).catch((error) => {
    if (!hasStatus(error, 409)) throw error;
  });
  return api({ method: "POST", path: "/v1/primitives", body: { group, name, type: "kv" } });
}

/** Fills a group named `sample`, and answers with a page that shows it off. */
export async function loadSampleData(): Promise<string> {
  const { id } = await createKvStore("sample", "support-agent");
  function post(subpath: string, body: unknown): Promise<unknown> {
    return api(primitiveRequest(id, subpath, { method: "POST", body }));
  }
  await post("/mset", { items: SETTINGS });
  await post("/snapshots", { name: "configured" });
  await post("/mset", { items: RUN });
  await post("/snapshots", { name: "before-refund" });
  await post("/fork", { name: "support-agent-trial", snapshot: "before-refund" });
  return `/primitives/${id}?key=${PLAN_KEY}`;
}
