// The state of an imaginary support agent, halfway through a refund.
import { fromUint8Array } from "js-base64";
import type { PrimitiveType } from "@/lib/core/tools";

/** A call that fills a primitive. A blob is uploaded; anything else is sent as JSON. */
type Step = [method: "POST" | "PUT", subpath: string, body: Blob | object];

export interface Sample {
  type: PrimitiveType;
  name: string;
  steps: Step[];
}

export const PLAN_KEY = "run:1042:plan";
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

const ORDERS = `
  CREATE TABLE customers (id INTEGER PRIMARY KEY, name TEXT NOT NULL, email TEXT);
  CREATE TABLE orders (
    id INTEGER PRIMARY KEY,
    customer_id INTEGER NOT NULL REFERENCES customers,
    cents INTEGER NOT NULL,
    status TEXT NOT NULL
  );
  INSERT INTO customers VALUES (17, 'Mira Vogel', NULL), (${PLAN.customer_id}, 'Sam Ito', 'sam@example.com');
  INSERT INTO orders VALUES (7730, 17, 1250, 'shipped'), (7731, ${PLAN.customer_id}, 4900, 'disputed');`;
const POLICY = "# Refunds\n\n- Refund a double charge in full.\n- Ask a person above **$25**.\n";
const RECEIPT = "order,cents,charged_at\n7731,4900,09:14:02\n7731,4900,09:14:05\n";
const MEMORIES = [
  { text: "Sam prefers refunds to the original card, never store credit.", tags: ["preference"] },
  { text: "The payment page charges twice if it is reloaded while it waits.", tags: ["bug"] },
  { text: "Mira writes in German and likes short answers.", tags: ["preference"] },
];
const JOBS = [
  { body: { template: "refund-started", order: 7731 } },
  { body: { template: "how-did-we-do", order: 7731 }, delay: "1d" },
];

export const KV_SAMPLE: Sample = {
  type: "kv",
  name: "agent-state",
  steps: [
    ["POST", "/mset", { items: SETTINGS }],
    ["POST", "/snapshots", { name: "configured" }],
    ["POST", "/mset", { items: RUN }],
    ["POST", "/snapshots", { name: "before-refund" }],
    ["POST", "/fork", { name: "agent-state-trial", snapshot: "before-refund" }],
  ],
};

export const OTHER_SAMPLES: Sample[] = [
  { type: "db", name: "orders", steps: [["POST", "/exec", { sql: ORDERS }]] },
  {
    type: "fs",
    name: "handbook",
    steps: [["PUT", "/files/policies/refunds.md", new Blob([POLICY])]],
  },
  { type: "queue", name: "follow-ups", steps: [["POST", "/queues/emails/send", { jobs: JOBS }]] },
  { type: "memory", name: "lessons", steps: [["POST", "/memories", { memories: MEMORIES }]] },
  {
    type: "vault",
    name: "credentials",
    steps: [["PUT", "/secrets/PAYMENTS_TOKEN", { value: "not-a-real-token" }]],
  },
  {
    type: "storage",
    name: "receipts",
    steps: [["PUT", "/objects/7731/charges.csv", new Blob([RECEIPT], { type: "text/csv" })]],
  },
];
