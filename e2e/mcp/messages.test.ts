// The protocol as it is on the wire.
import { expect, test } from "vitest";
import { useServer } from "@/e2e/support/vitest";

const { api } = await useServer();
const HEADERS = {
  accept: "application/json, text/event-stream",
  "content-type": "application/json",
};
const REVISION = "2026-07-28";
const call = { jsonrpc: "2.0", id: 7, method: "tools/call", params: { name: "primitive_list" } };
const _meta = {
  "io.modelcontextprotocol/protocolVersion": REVISION,
  "io.modelcontextprotocol/clientInfo": { name: "test", version: "1" },
  "io.modelcontextprotocol/clientCapabilities": {},
};
const modernCall = { ...call, params: { ...call.params, _meta } };
const MODERN = {
  ...HEADERS,
  "mcp-protocol-version": REVISION,
  "mcp-method": call.method,
  "mcp-name": call.params.name,
};

test("a plain call gets the answer that the SDK gives", async () => {
  // A batch, and a name in base64, are left to the SDK.
  const plain = await api.post("/mcp", call, HEADERS);
  expect(plain.body.result.content).toHaveLength(1);
  expect([(await api.post("/mcp", [call], HEADERS)).body].flat()).toEqual([plain.body]);

  const encoded = { ...MODERN, "mcp-name": `=?base64?${btoa(call.params.name)}?=` };
  const modern = await api.post("/mcp", modernCall, MODERN);
  expect(modern.body.result.resultType).toBe("complete");
  expect((await api.post("/mcp", modernCall, encoded)).body).toEqual(modern.body);
});

test.each([
  ["malformed JSON", '{"jsonrpc":', HEADERS, 400, -32700],
  ["an unknown revision", call, { ...HEADERS, "mcp-protocol-version": "1900-01-01" }, 400, -32000],
  [
    "a header that names another tool",
    modernCall,
    { ...MODERN, "mcp-name": "kv_get" },
    400,
    -32020,
  ],
  ["an unknown tool", { ...call, params: { name: "none" } }, HEADERS, 200, -32602],
  ["an unknown method", { ...call, method: "none" }, HEADERS, 200, -32601],
])("%s is a JSON-RPC error", async (_case, message, headers, status, code) => {
  const answer = await api.post("/mcp", message, headers);
  expect([answer.status, answer.body.jsonrpc, answer.body.error.code]).toEqual([
    status,
    "2.0",
    code,
  ]);
});
