// A route as a tool's operation: its path, query, headers and body as one flat set of arguments.
import { operationOf, type RouteFiles } from "@/lib/api/openapi/document";
import type { Serve } from "@/lib/api/serve";
import type { JsonSchema, Operation, Parameter } from "@/lib/core/openapi";
import { eitherOf, isNullable, plainSchema } from "./plain-schema";

export interface Argument {
  schema: JsonSchema;
  required: boolean;
  /** Where it goes in the request, under `field`. The endpoint itself reads an "own" one. */
  place: Parameter["in"] | "body" | "own";
  field: string;
}

export interface ToolOperation {
  method: string;
  serve: Serve;
  described: Operation;
  body: "json" | "bytes" | undefined;
  answersBytes: boolean;
  arguments: Map<string, Argument>;
}

export type ServedRoutes = RouteFiles<{ serve: Serve }>;

const NULL: JsonSchema = { type: "null" };
const PRIMITIVE: JsonSchema = { type: "string", description: "Its name or id." };
const GROUP: JsonSchema = { type: "string", description: "Default: your own group." };
const UPLOAD: [string, Argument][] = [
  ["content", { schema: { type: "string" }, required: true, place: "own", field: "content" }],
  [
    "encoding",
    {
      schema: {
        type: "string",
        enum: ["utf8", "base64"],
        description: "Of `content`. Default utf8.",
      },
      required: false,
      place: "own",
      field: "encoding",
    },
  ],
  [
    "content_type",
    { schema: { type: "string" }, required: false, place: "header", field: "content-type" },
  ],
];

function fromParameter(folder: string, parameter: Parameter): [string, Argument] {
  const { name, in: place, required = false, description, schema } = parameter;
  const argument = { place, required, field: name };
  if (place === "query")
    return [name, { ...argument, schema: plainSchema({ ...schema, description }) }];
  if (place === "header") {
    const field = name.toLowerCase();
    return [
      field.replaceAll("-", "_"),
      { ...argument, field, schema: { type: "string", description } },
    ];
  }
  if (name === "id") return ["primitive", { ...argument, schema: PRIMITIVE }];
  if (name === "name" && folder.startsWith("/v1/groups/")) {
    return ["group", { ...argument, required: false, schema: GROUP }];
  }
  // What the document says of a path's parameters is about escaping them.
  return [name, { ...argument, schema: plainSchema(schema) }];
}

function fromBody(
  { properties = {}, required = [] }: JsonSchema,
  method: string,
): [string, Argument][] {
  return Object.entries(properties as Record<string, JsonSchema>)
    .filter(([, schema]) => !schema.readOnly)
    .map(([field, full]) => {
      const argument = { field, place: "body" as const, required: required.includes(field) };
      if (field === "group" && argument.required) {
        return [field, { ...argument, required: false, schema: GROUP }];
      }
      const nullClears = isNullable(full) && (argument.required || method === "PATCH");
      const schema = eitherOf([plainSchema(full), ...(nullClears ? [NULL] : [])]);
      return [field, { ...argument, schema }];
    });
}

/** A download's headers, and dates, are for caches. A header of any name fits no schema. */
function suitsTools({ name, in: place }: Parameter, method: string): boolean {
  return place !== "header" || (method !== "GET" && !/^X-|-Since$/.test(name));
}

/** By their names in the OpenAPI document. */
export function toolOperations(routes: ServedRoutes): Map<string, ToolOperation> {
  const operations = new Map<string, ToolOperation>();
  const served = Object.entries(routes).flatMap(([folder, methods]) =>
    Object.entries(methods).map(([method, route]) => ({ folder, method, route })),
  );
  for (const { folder, method, route } of served) {
    const described = operationOf(folder, method, route.definition, {});
    const json = described.requestBody?.content["application/json"]?.schema;
    const body = json ? "json" : described.requestBody && "bytes";
    const parameters = described.parameters
      .filter((parameter) => suitsTools(parameter, method))
      .map((parameter) => fromParameter(folder, parameter));
    const isInPath = ([, { place }]: [string, Argument]): boolean => place === "path";
    const all = [
      ...parameters.filter(isInPath),
      ...(json ? fromBody(json, method) : body ? UPLOAD : []),
      ...parameters.filter((parameter) => !isInPath(parameter)),
    ];
    operations.set(described.operationId, {
      method,
      serve: route.serve,
      described,
      body,
      answersBytes: route.definition.produces !== undefined,
      arguments: new Map(all),
    });
  }
  return operations;
}

export function takesHomeGroup({ arguments: known }: ToolOperation): boolean {
  return known.get("group")?.schema === GROUP;
}
