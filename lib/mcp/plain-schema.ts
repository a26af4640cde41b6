import { isDeepStrictEqual } from "node:util";
import type { JsonSchema } from "@/lib/core/openapi";

/** One schema for whatever fits any of these, with all that they say of it. */
export function eitherOf(schemas: JsonSchema[]): JsonSchema {
  const choices = schemas.flatMap((schema) => schema.anyOf ?? [schema]);
  const shapes = choices.map(({ description: _, ...shape }) => shape);
  const distinct = shapes.filter(
    (shape, index) => shapes.findIndex((other) => isDeepStrictEqual(other, shape)) === index,
  );
  const said = new Set([...schemas, ...choices].flatMap(({ description }) => description ?? []));
  return {
    ...(distinct.length === 1 ? distinct[0] : { anyOf: distinct }),
    ...(said.size > 0 && { description: [...said].join(" ") }),
  };
}

export function isNullable({ type, anyOf = [] }: JsonSchema): boolean {
  return [type].flat().includes("null") || anyOf.some(isNullable);
}

/**
 * A schema as a model needs it. Null mostly means "left out", which `required` already says, and
 * many hosts refuse a pattern with Unicode classes. The route checks both all the same.
 */
export function plainSchema(schema: JsonSchema): JsonSchema {
  const { anyOf, properties, items, pattern, type, ...rest } = schema;
  const plain: JsonSchema = rest;
  const types = [type ?? []].flat().filter((name) => name !== "null");
  if (types.length > 0) plain.type = (types.length === 1 ? types[0] : types) as JsonSchema["type"];
  if (pattern && !/\\p\{/i.test(pattern)) plain.pattern = pattern;
  if (items) plain.items = plainSchema(items as JsonSchema);
  if (properties) {
    const fields = Object.entries(properties as Record<string, JsonSchema>);
    plain.properties = Object.fromEntries(
      fields
        .filter(([, field]) => !field.readOnly)
        .map(([name, field]) => [name, plainSchema(field)]),
    );
  }
  if (!anyOf) return plain;
  return {
    ...eitherOf(anyOf.filter((choice) => choice.type !== "null").map(plainSchema)),
    ...plain,
  };
}
