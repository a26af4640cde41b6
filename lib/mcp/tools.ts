// The tools as a key sees them.
import type { Tool as ListedTool } from "@modelcontextprotocol/server";
import type { JsonSchema } from "@/lib/core/openapi";
import type { Tool } from "@/lib/core/tools";
import { type Caller, hasTool } from "@/lib/workspace/callers";
import { CATALOG, type CatalogEntry, FINDER } from "./catalog";
import { type ServedRoutes, type ToolOperation, toolOperations } from "./operations";
import { eitherOf } from "./plain-schema";

export interface McpTool extends Omit<CatalogEntry, "operations"> {
  name: string;
  /** The first is the default. */
  operations: ToolOperation[];
}

const OFFSET: JsonSchema = {
  type: "integer",
  minimum: 0,
  description: "Only to go on with an answer that was cut short.",
};

export function buildTools(routes: ServedRoutes): Map<string, McpTool> {
  const known = toolOperations(routes);
  const tools = Object.entries(CATALOG).map(([name, entry]) => {
    const operations = entry.operations.map((id) => {
      const operation = known.get(id);
      if (!operation) throw new Error(`The tool ${name} offers "${id}", which is no route's name.`);
      return operation;
    });
    return { ...entry, name, operations };
  });
  return new Map(tools.map((tool) => [tool.name, tool]));
}

export function onlyReads(tool: McpTool, { described }: ToolOperation): boolean {
  return described["x-read-only"] || tool.withholds !== undefined;
}

function mayUse(caller: Caller, { described }: ToolOperation): boolean {
  const has = (tool: Tool): boolean => hasTool(caller, tool);
  return Object.values(described["x-tools"]).some(
    ({ all, any }) => all.every(has) && (any?.some(has) ?? true),
  );
}

function signature({ described, arguments: known }: ToolOperation): string {
  const names = Array.from(known, ([name, { required }]) => (required ? name : `${name}?`));
  return `- ${described.operationId}(${names.join(", ")}): ${described.summary}.`;
}

/** One flat object, since hosts refuse a choice of shapes at the top of a tool's schema. */
function inputSchemaOf(tool: McpTool, operations: ToolOperation[]): JsonSchema {
  const names = new Set(operations.flatMap((operation) => [...operation.arguments.keys()]));
  const properties: Record<string, JsonSchema> = {};
  if (operations.length > 1) {
    const ids = operations.map(({ described }) => described.operationId);
    properties.operation = { type: "string", enum: ids, default: ids[0] };
  }
  for (const name of names) {
    properties[name] = eitherOf(
      operations
        .flatMap((operation) => operation.arguments.get(name) ?? [])
        .map(({ schema }) => schema),
    );
  }
  if (operations.some((operation) => onlyReads(tool, operation))) properties.offset = OFFSET;
  const required = [...names].filter((name) =>
    operations.every((operation) => operation.arguments.get(name)?.required),
  );
  return { type: "object", properties, required };
}

function describeTool(tool: McpTool, caller: Caller): ListedTool {
  const operations = tool.operations.filter((operation) => mayUse(caller, operation));
  const readOnlyHint = operations.every((operation) => onlyReads(tool, operation));
  const choices = [
    "Set `operation` to one of these; the first is the default.",
    ...operations.map(signature),
  ];
  return {
    name: tool.name,
    description: [tool.purpose, ...(operations.length > 1 ? choices : [])].join("\n"),
    inputSchema: inputSchemaOf(tool, operations) as ListedTool["inputSchema"],
    annotations: {
      readOnlyHint,
      destructiveHint: !readOnlyHint && !tool.onlyAdds,
      openWorldHint: false,
    },
  };
}

export function listTools(tools: Map<string, McpTool>, caller: Caller): ListedTool[] {
  return [...tools.values()]
    .filter(({ name }) => name === FINDER || hasTool(caller, name as Tool))
    .map((tool) => describeTool(tool, caller));
}
