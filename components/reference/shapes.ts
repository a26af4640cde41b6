// Reading the document's JSON Schemas.
import type { JsonSchema } from "@/lib/core/openapi";

export type Schemas = Record<string, JsonSchema>;

export interface FieldShape {
  name: string;
  schema: JsonSchema;
  required?: boolean;
}

export function nameIn(reference: string): string {
  return reference.slice(reference.lastIndexOf("/") + 1);
}

/** The plain schemas that a value may fit, with references followed and unions flattened. */
function choicesOf(schema: JsonSchema, schemas: Schemas): JsonSchema[] {
  const parts = schema.$ref ? [schemas[nameIn(schema.$ref)] ?? {}] : (schema.anyOf ?? schema.oneOf);
  return parts ? parts.flatMap((part) => choicesOf(part, schemas)) : [schema];
}

export function typeOf(schema: JsonSchema, schemas: Schemas): string {
  const names = choicesOf(schema, schemas).flatMap((choice): string[] => {
    const values = "const" in choice ? [choice.const] : choice.enum;
    if (values) return values.map((value) => JSON.stringify(value));
    if (choice.format === "binary") return ["bytes"];
    if (!choice.items) return [choice.type ?? "any JSON"].flat();
    const item = typeOf(choice.items as JsonSchema, schemas);
    return [/ /.test(item) ? `(${item})[]` : `${item}[]`];
  });
  return [...new Set(names)].join(" | ");
}

function range(least: number | undefined, most: number | undefined, unit = ""): string | false {
  const [from, to] = [least, most].map((bound) => bound?.toLocaleString("en"));
  if (from && to) return `From ${from} to ${to}${unit}.`;
  return to ? `At most ${to}${unit}.` : from !== undefined && `At least ${from}${unit}.`;
}

/** A field's description, then its limits and its default. */
export function notesOf(schema: JsonSchema, schemas: Schemas): string {
  const notes = [schema, ...choicesOf(schema, schemas)].flatMap((part) => [
    part.description,
    range(part.minimum, part.maximum),
    range(part.minItems, part.maxItems, " items"),
    range(undefined, part.maxLength, " characters"),
    part.default !== undefined && `Default ${JSON.stringify(part.default)}.`,
  ]);
  return [...new Set(notes)].filter(Boolean).join(" ");
}

/** The fields of each kind of object that a value, or an item of it, may be. */
export function objectsOf(schema: JsonSchema, schemas: Schemas): FieldShape[][] {
  return choicesOf(schema, schemas).flatMap(({ items, properties, required = [] }) => {
    if (items) return objectsOf(items as JsonSchema, schemas);
    const fields = Object.entries((properties ?? {}) as Schemas)
      .filter(([, field]) => !field.readOnly)
      .map(([name, field]) => ({ name, schema: field, required: required.includes(name) }));
    return fields.length > 0 ? [fields] : [];
  });
}

/** The least that fits a schema, with each text a placeholder such as "KEY". */
export function sampleOf(name: string, schema: JsonSchema, schemas: Schemas): unknown {
  const [choice = {}] = choicesOf(schema, schemas);
  if ("const" in choice || choice.enum) return choice.enum?.[0] ?? choice.const;
  if (choice.items) return [sampleOf(name, choice.items as JsonSchema, schemas)];
  const [type] = [choice.type].flat();
  if (type === "boolean") return true;
  if (type === "number" || type === "integer") return Math.max(choice.minimum ?? 1, 1);
  if (type !== "object") return name.toUpperCase();
  const fields = objectsOf(choice, schemas)[0]?.filter(({ required }) => required) ?? [];
  return Object.fromEntries(
    fields.map((field) => [field.name, sampleOf(field.name, field.schema, schemas)]),
  );
}
