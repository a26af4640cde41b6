import type { CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { Incoming } from "@/lib/api/definition";
import { errorReply, type Reply } from "@/lib/api/reply";
import { ApiError } from "@/lib/core/errors";
import { RawJson } from "@/lib/core/json";
import { MAX_MCP_RESULT_CHARS } from "@/lib/core/limits";
import { Pace } from "@/lib/core/pace";
import type { App } from "@/lib/workspace/app";
import type { Caller } from "@/lib/workspace/callers";
import { findPrimitive, homeGroup } from "./find-primitive";
import { type ToolOperation, takesHomeGroup } from "./operations";
import { type Arguments, requestFor, take, wellFormed } from "./request";
import { contentResult, readResult, textResult, writeResult } from "./results";
import { type McpTool, onlyReads } from "./tools";

/** The HTTP request that carries a call, and the key behind it. */
export interface Carrier {
  app: App;
  caller: Caller;
  headers: Incoming["headers"];
  signal: Incoming["signal"];
}

const OptionalText = wellFormed.optional();
const Offset = z.int().nonnegative().default(0);

function put(given: Arguments, name: string, value: unknown): void {
  given.set(name, new RawJson(JSON.stringify(value)));
}

function takeOperation({ operations }: McpTool, given: Arguments): ToolOperation {
  const ids = operations.map(({ described }) => described.operationId);
  const found =
    operations[ids.indexOf(take(given, "operation", OptionalText) ?? (ids[0] as string))];
  if (found) return found;
  throw new ApiError("invalid_request", `operation: must be one of ${ids.join(", ")}`);
}

async function resolveNames(
  { app, caller }: Carrier,
  operation: ToolOperation,
  given: Arguments,
): Promise<void> {
  if (takesHomeGroup(operation))
    put(given, "group", take(given, "group", OptionalText) ?? homeGroup(caller));
  for (const name of ["primitive", "fork"]) {
    if (!operation.arguments.has(name)) continue;
    put(given, name, await findPrimitive(app, caller, take(given, name, wellFormed), operation));
  }
}

function failure({ body }: Reply): CallToolResult {
  return { ...textResult(String(body).slice(0, MAX_MCP_RESULT_CHARS)), isError: true };
}

/** A page size at which this page should fit a result, if it does not and can shrink. */
function smallerLimit(json: string): number | undefined {
  if (json.length <= MAX_MCP_RESULT_CHARS) return undefined;
  const { data = [], prefixes = [] } = JSON.parse(json);
  const items = data.length + prefixes.length;
  return items > 1
    ? Math.max(1, Math.floor((0.8 * items * MAX_MCP_RESULT_CHARS) / json.length))
    : undefined;
}

async function run(carrier: Carrier, tool: McpTool, given: Arguments): Promise<CallToolResult> {
  const operation = takeOperation(tool, given);
  const isRead = onlyReads(tool, operation);
  const offset = isRead ? take(given, "offset", Offset) : 0;
  await resolveNames(carrier, operation, given);
  for (let lastLimit = Number.POSITIVE_INFINITY; ; ) {
    const pace = new Pace();
    const request = requestFor(operation, given, carrier);
    await pace.breathe();
    request.withheldTool = tool.withholds;
    if (offset > 0) request.headers.range = `bytes=${offset}-`;
    const reply = await operation.serve(carrier.app, request);
    if (reply.status >= 400) return failure(reply);
    if (operation.answersBytes) return contentResult(reply, offset);
    const json = String(reply.body ?? "{}");
    if (!isRead) return writeResult(json);
    // A shorter page is whole JSON, and has a cursor that goes on from where it ends.
    const limit = operation.arguments.has("cursor") && smallerLimit(json);
    if (!limit || limit >= lastLimit) return readResult(json, offset);
    put(given, "limit", limit);
    lastLimit = limit;
  }
}

/** Runs a tool through its route, which checks access and audits as for any request. It never throws. */
export async function callTool(
  carrier: Carrier,
  tool: McpTool,
  given: Arguments,
): Promise<CallToolResult> {
  try {
    return await run(carrier, tool, given);
  } catch (error) {
    return failure(errorReply(carrier.app, error));
  }
}
