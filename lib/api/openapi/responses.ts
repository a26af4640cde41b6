import { STATUS_CODES } from "node:http";
import type { RouteDefinition } from "@/lib/api/definition";
import { ERROR_STATUS } from "@/lib/core/errors";
import type { Answer, JsonSchema, Operation } from "@/lib/core/openapi";
import { answerSchema } from "./json-schema";

export const ERROR_SCHEMA: JsonSchema = {
  type: "object",
  required: ["error"],
  additionalProperties: false,
  properties: {
    error: {
      type: "object",
      required: ["code", "message"],
      additionalProperties: false,
      properties: {
        code: { type: "string", enum: Object.keys(ERROR_STATUS) },
        message: { type: "string", description: "Names the cause, and the field at fault." },
      },
    },
  },
};

function errorAnswer(description: string): Answer {
  const schema = { $ref: "#/components/schemas/ErrorAnswer" };
  return { description, content: { "application/json": { schema } } };
}

function codesOf(status: number): string[] {
  const codes = Object.entries(ERROR_STATUS).filter(([, own]) => own === status);
  return [...codes.map(([code]) => code), ...(status === 403 ? ["plan_limit"] : [])];
}

/** The refusals that follow from a route's definition. Any other is its `default` answer. */
const REFUSALS: Record<number, (definition: RouteDefinition, isReadOnly: boolean) => unknown> = {
  400: () => true,
  401: ({ access }) => access.caller !== "anyone",
  403: ({ access }) => access.caller !== "anyone",
  404: ({ access, params }) => access.primitive || params,
  409: (_, isReadOnly) => !isReadOnly,
  412: ({ access, headers }, isReadOnly) =>
    headers?.["If-Match"] || (access.isDataCall && !isReadOnly),
  413: ({ body }) => body,
  416: ({ headers }) => headers?.Range,
  423: ({ access }) => access.isDataCall,
  429: () => true,
  507: (_, isReadOnly) => !isReadOnly,
};

export const ERROR_ANSWERS: Record<string, Answer> = Object.fromEntries([
  ...Object.keys(REFUSALS).map((status) => [
    `Error${status}`,
    errorAnswer(`${STATUS_CODES[status]}: \`${codesOf(Number(status)).join("`, `")}\`.`),
  ]),
  ["Error", errorAnswer("Any other failure.")],
]);

function successes(
  definition: RouteDefinition,
  schemas: Record<string, JsonSchema>,
): Record<string, Answer> {
  const { response, produces, event, headers, status = 200 } = definition;
  if (response) {
    const content = { "application/json": { schema: answerSchema(response, schemas) } };
    return { [status]: { description: STATUS_CODES[status] as string, content } };
  }
  if (!produces) return { 204: { description: "Done." } };
  const schema: JsonSchema = event ? { type: "string" } : { type: "string", format: "binary" };
  const content = { [produces]: { schema, "x-event": event && answerSchema(event, schemas) } };
  return {
    200: { description: event ? "Server-sent events." : "The bytes.", content },
    ...(headers?.Range && { 206: { description: "The range that was asked for.", content } }),
    ...(headers?.["If-None-Match"] && { 304: { description: "The content has that ETag." } }),
  };
}

export function responsesOf(
  definition: RouteDefinition,
  isReadOnly: boolean,
  schemas: Record<string, JsonSchema>,
): Operation["responses"] {
  const responses: Operation["responses"] = successes(definition, schemas);
  for (const [status, applies] of Object.entries(REFUSALS)) {
    if (applies(definition, isReadOnly))
      responses[status] = { $ref: `#/components/responses/Error${status}` };
  }
  return { ...responses, default: { $ref: "#/components/responses/Error" } };
}
