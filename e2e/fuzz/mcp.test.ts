import fc from "fast-check";
import { expect, test } from "vitest";
import { useServer } from "@/e2e/support/vitest";
import { stringifyJson } from "@/lib/core/json";
import { CATALOG } from "@/lib/mcp/catalog";
import { splices, spoilings } from "./awkward";
import { campaign, type Send } from "./campaign";
import { describedEndpoints, type Endpoint, faultOfError } from "./described";
import { PATIENCE, runs } from "./runs";

const server = await useServer();
const endpoints = await describedEndpoints(server.api);
const HEADERS = {
  accept: "application/json, text/event-stream",
  "content-type": "application/json",
};

/** A message that cannot be read has no id to answer under, and so is refused by its status. */
function faultOfRefusal({ status, body }) {
  if (status >= 500 || body?.error?.code === -32603) return "the server failed";
  return body?.jsonrpc === "2.0" && Number.isInteger(body.error?.code)
    ? undefined
    : "the error is not JSON-RPC's";
}

function asTool(name: string, endpoint: Endpoint): Send {
  return async (api, { path: { id, ...path }, query, header, body }, damage) => {
    const inGroup = endpoint.template.startsWith("/v1/groups/");
    const given = {
      operation: endpoint.id,
      primitive: id,
      ...(inGroup ? { ...path, name: undefined, group: path.name } : path),
      ...query,
      idempotency_key: header["Idempotency-Key"],
      ...(Buffer.isBuffer(body) ? { content: body.toString("base64"), encoding: "base64" } : body),
    };
    const call = {
      jsonrpc: "2.0",
      id: 1,
      method: "tools/call",
      params: { name, arguments: given },
    };
    const json = stringifyJson(call);
    const answer = await api.post("/mcp", damage(json), HEADERS);
    const verdict = { succeeded: false, answer: answer.text };
    if (answer.status === 202) return verdict;
    if (!answer.body.result) return { ...verdict, fault: faultOfRefusal(answer) };
    const { isError, content } = answer.body.result;
    if (isError) return { ...verdict, fault: faultOfError(JSON.parse(content[0].text)) };
    // Damage can make it another call. A second block goes with content, or an answer cut short.
    const isKnown = damage(json) === json && content.length === 1;
    const fault = isKnown && endpoint.faultOf("success", JSON.parse(content[0].text));
    return { ...verdict, succeeded: true, fault: fault || undefined };
  };
}

for (const [name, { operations }] of Object.entries(CATALOG)) {
  for (const endpoint of endpoints.filter(({ id }) => operations.includes(id))) {
    test(`${name} answers any input to ${endpoint.id} as documented`, PATIENCE, async () => {
      expect(await campaign(server, endpoint, 40, asTool(name, endpoint))).toBeGreaterThan(0);
    });
  }
}

test(
  "any message gets a result, a JSON-RPC error, or no answer if it has no id",
  PATIENCE,
  async () => {
    const clientInfo = { name: "fuzz", version: "1" };
    const modern = {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientInfo": clientInfo,
      "io.modelcontextprotocol/clientCapabilities": {},
    };
    const call = { name: "primitive_list", arguments: { limit: 1 } };
    const messages = fc.constantFrom<any>(
      {
        id: 1,
        method: "initialize",
        params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo },
      },
      { id: "a", method: "ping" },
      { id: 1, method: "tools/call", params: call },
      { id: 1, method: "tools/call", params: { ...call, _meta: { progressToken: 1 } } },
      { id: 1, method: "tools/call", params: { ...call, _meta: modern } },
      { id: 1, method: "server/discover", params: { _meta: modern } },
      { method: "notifications/cancelled", params: { requestId: 1, reason: "late" } },
    );
    const damages = fc.oneof({ arbitrary: fc.constant((text) => text), weight: 5 }, splices());
    await fc.assert(
      fc.asyncProperty(messages, spoilings, damages, async (valid, spoil, damage) => {
        const { message } = spoil({ message: { jsonrpc: "2.0", ...valid } });
        const era = valid.params?._meta === modern && {
          "mcp-protocol-version": "2026-07-28",
          "mcp-method": valid.method,
          ...(valid.params.name && { "mcp-name": valid.params.name }),
        };
        const text = damage(stringifyJson(message));
        const answer = await server.api.post("/mcp", text, { ...HEADERS, ...era });
        if (answer.status === 202 || answer.body.result) return;
        expect(faultOfRefusal(answer), `${text.slice(0, 400)} => ${answer.text}`).toBeUndefined();
      }),
      { ...runs(400), endOnFailure: true },
    );
  },
);
