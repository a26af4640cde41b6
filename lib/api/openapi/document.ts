import type { RouteDefinition } from "@/lib/api/definition";
import { takesIdempotencyKey } from "@/lib/api/idempotency";
import type { JsonSchema, OpenApiDocument, Operation } from "@/lib/core/openapi";
import { version } from "@/package.json";
import { describeAccess, toolsByType } from "./needs";
import { parametersOf, requestBodyOf } from "./request";
import { ERROR_ANSWERS, ERROR_SCHEMA, responsesOf } from "./responses";

/** Each route file's exports, by the path of its folder. */
export type RouteFiles<Route = unknown> = Record<
  string,
  Record<string, Route & { definition: RouteDefinition }>
>;

const DESCRIPTION =
  "State for AI agents: KV, SQL, files, queues, memory, secrets and objects, each with snapshots and forks. " +
  'Times are milliseconds since the Unix epoch. A duration is a number of seconds, or text with a unit such as "15m".';

function isReadOnly(method: string, definition: RouteDefinition): boolean {
  // A data call's POST takes an Idempotency-Key exactly if it can write.
  if (method !== "POST") return method === "GET" || method === "OPTIONS";
  return Boolean(definition.access.isDataCall) && !takesIdempotencyKey(definition, method);
}

export function operationOf(
  folder: string,
  method: string,
  definition: RouteDefinition,
  schemas: Record<string, JsonSchema>,
): Operation {
  const { summary, action, operation = action, access } = definition;
  const isOfOneType = typeof access.primitive === "string" && access.primitive !== "any";
  const readOnly = isReadOnly(method, definition);
  return {
    operationId: operation,
    summary,
    description: describeAccess(access),
    tags: [(isOfOneType ? access.primitive : folder.split(/[/.]/)[2]) as string],
    security: access.caller === "anyone" ? [] : undefined,
    parameters: parametersOf(folder, method, definition),
    requestBody: requestBodyOf(definition),
    responses: responsesOf(definition, readOnly, schemas),
    "x-caller": access.caller,
    "x-tools": toolsByType(access),
    "x-read-only": readOnly,
  };
}

export function buildDocument(routeFiles: RouteFiles): OpenApiDocument {
  const schemas = { ErrorAnswer: ERROR_SCHEMA };
  const paths: OpenApiDocument["paths"] = {};
  const operations = new Map<string, Operation>();
  for (const [folder, routes] of Object.entries(routeFiles)) {
    const methods: Record<string, Operation> = {};
    for (const [method, { definition }] of Object.entries(routes)) {
      const operation = operationOf(folder, method, definition, schemas);
      const { operationId } = operation;
      if (operations.has(operationId)) {
        throw new Error(`Two routes are named "${operationId}". Give one an \`operation\`.`);
      }
      operations.set(operationId, operation);
      methods[method.toLowerCase()] = operation;
    }
    paths[folder.replace(/\[(?:\.\.\.)?(\w+)\]/g, "{$1}")] = methods;
  }
  const tags = new Set(Array.from(operations.values(), ({ tags }) => tags[0]));
  return {
    openapi: "3.1.0",
    info: { title: "Primitives", version, description: DESCRIPTION },
    servers: [{ url: "/" }],
    security: [{ apiKey: [] }],
    tags: [...tags].sort().map((name) => ({ name })),
    paths,
    components: {
      schemas,
      responses: ERROR_ANSWERS,
      securitySchemes: { apiKey: { type: "http", scheme: "bearer" } },
    },
  };
}
