import type { z } from "zod";
import type { RouteDefinition } from "@/lib/api/definition";
import { takesIdempotencyKey } from "@/lib/api/idempotency";
import { MAX_IDEMPOTENCY_KEY_CHARS } from "@/lib/core/limits";
import type { JsonSchema, Operation, Parameter } from "@/lib/core/openapi";
import { inputSchema } from "./json-schema";

const SNAPSHOT: JsonSchema = {
  type: "string",
  description: "Read the data as it was at this snapshot, given by its id or label.",
};

const IDEMPOTENCY_KEY: Parameter = {
  name: "Idempotency-Key",
  in: "header",
  description: "For 24 hours, a repeat with this value gets the first answer and changes nothing.",
  schema: { type: "string", minLength: 1, maxLength: MAX_IDEMPOTENCY_KEY_CHARS },
};

function parameter(
  name: string,
  place: Parameter["in"],
  field: JsonSchema,
  required = false,
): Parameter {
  const { description, ...schema } = field;
  return { name, in: place, required, description, schema };
}

function fieldsOf(schema?: z.ZodType): { fields: Record<string, JsonSchema>; required: string[] } {
  const { properties = {}, required = [] } = schema ? inputSchema(schema) : ({} as JsonSchema);
  return { fields: properties as Record<string, JsonSchema>, required };
}

function pathParameters(folder: string, { params }: RouteDefinition): Parameter[] {
  const { fields } = fieldsOf(params);
  return Array.from(folder.matchAll(/\[(\.\.\.)?(\w+)\]/g), ([, rest, name = ""]) => {
    const description = rest ? "A slash in it may be sent as it is, or as `%2F`." : undefined;
    return parameter(name, "path", { type: "string", description, ...fields[name] }, true);
  });
}

export function parametersOf(
  folder: string,
  method: string,
  definition: RouteDefinition,
): Parameter[] {
  const { access, body, query, headers = {} } = definition;
  const { fields, required } = fieldsOf(query);
  if (access.readsSnapshots && !body) fields.snapshot = SNAPSHOT;
  return [
    ...pathParameters(folder, definition),
    ...Object.entries(fields).map(([name, field]) =>
      parameter(name, "query", field, required.includes(name)),
    ),
    ...Object.entries(headers).map(([name, description]) =>
      parameter(name, "header", { type: "string", description }),
    ),
    ...(takesIdempotencyKey(definition, method) ? [IDEMPOTENCY_KEY] : []),
  ];
}

export function requestBodyOf({ access, body }: RouteDefinition): Operation["requestBody"] {
  if (!body) return undefined;
  if (body === "bytes") {
    const schema: JsonSchema = { type: "string", format: "binary" };
    return { required: true, content: { "application/octet-stream": { schema } } };
  }
  const schema = inputSchema(body);
  if (access.readsSnapshots) schema.properties = { ...schema.properties, snapshot: SNAPSHOT };
  return { required: !body.safeParse({}).success, content: { "application/json": { schema } } };
}
