// MCP calls beside the same calls over REST, one at a time.
import {
  benchServer,
  type Call,
  defer,
  type Figure,
  inParallel,
  progress,
  timeCalls,
} from "@/bench/harness";
import { ok } from "@/e2e/support/client";
import { createPrimitive } from "@/e2e/support/fixtures";
import { connectMcp, toolJson } from "@/e2e/support/mcp";

const ROUNDS = 21;
const CALLS = 10;
const WARM_UP_CALLS = 50;
const VALUE = { title: "A note", tags: ["a", "b"], text: "x".repeat(150) };

async function compare(name: string, own: Call, peerName: string, peer: Call): Promise<Figure> {
  progress(name);
  for (const call of [own, peer]) await inParallel(WARM_UP_CALLS, 1, call);
  const [ours, theirs] = await timeCalls(ROUNDS, CALLS, own, peer);
  return {
    name: `MCP: ${name}`,
    unit: "ms",
    value: ours,
    peer: { name: peerName, value: theirs },
  };
}

export default async function mcp(): Promise<Figure[]> {
  const { api, url, accountKey } = await benchServer();
  const http = await connectMcp(url, accountKey);
  const stdio = await connectMcp(url, accountKey, { transport: "stdio" });
  defer(() => Promise.all([http.close(), stdio.close()]));
  const kv = await createPrimitive(api, "kv");
  const db = await createPrimitive(api, "db");
  await ok(
    api.post(`${db.path}/exec`, {
      sql: "CREATE TABLE t (id INTEGER PRIMARY KEY); INSERT INTO t VALUES (1)",
    }),
  );
  const select = { sql: "SELECT * FROM t WHERE id = ?", params: [1] };
  const key = { primitive: kv.name, key: "k" };
  const cases: [tool: string, input: object, method: string, path: string, body?: object][] = [
    ["kv_set", { ...key, value: VALUE }, "PUT", `${kv.path}/keys/k`, { value: VALUE }],
    ["kv_get", key, "GET", `${kv.path}/keys/k`],
    ["db_query", { primitive: db.name, ...select }, "POST", `${db.path}/query`, select],
  ];

  const headers = { authorization: `Bearer ${accountKey}` };
  const figures: Figure[] = [];
  for (const [tool, input, method, path, body] of cases) {
    // The official client sends with fetch, so the peer does too.
    const rest: Call = async () => {
      const response = await fetch(url + path, {
        method,
        headers,
        body: body && JSON.stringify(body),
      });
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    };
    for (const [transport, client] of Object.entries({ HTTP: http, stdio })) {
      const call: Call = () => toolJson(client, tool, input);
      figures.push(
        await compare(`${tool} by name, over ${transport}`, call, "REST by fetch", rest),
      );
    }
  }
  return figures;
}
