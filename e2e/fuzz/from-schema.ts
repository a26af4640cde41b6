import fc from "fast-check";

/** Likely values of a field, by its name, for a primitive of a type. */
type Samples = (type: string) => Record<string, unknown[]>;

const WORD = fc.stringMatching(/^[a-z]{1,8}$/);

/** Values that fit a JSON Schema, and mostly name things that exist. */
export function fitting(schema: any, samples: Samples, type: string, name = ""): fc.Arbitrary<any> {
  const choices = schema.anyOf ?? schema.oneOf;
  const known = samples(type)[name];
  if (schema.properties) return fittingObject(schema, samples, type);
  if ("const" in schema) return fc.constant(schema.const);
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (choices) {
    const real = choices.filter((choice: any) => choice.type !== "null");
    return fc.oneof(...real.map((choice: any) => fitting(choice, samples, type, name)));
  }
  const [kind] = [schema.type].flat();
  if (kind === "array" && !Array.isArray(known?.[0])) {
    return fc.array(fitting(schema.items, samples, type, name), { minLength: 1, maxLength: 3 });
  }
  const alike = known?.filter((value) => kind !== "string" || typeof value === "string");
  if (alike?.length) return fc.constantFrom(...alike);
  if (kind === "boolean") return fc.boolean();
  if (kind === "integer" || kind === "number") return fc.nat(3);
  return kind === "string" ? WORD : fc.jsonValue({ maxDepth: 2, stringUnit: "binary" });
}

function fittingObject(schema: any, samples: Samples, type: string): fc.Arbitrary<object> {
  // An operation of a transaction says which type it is for.
  const ownType = schema.properties.op?.const?.split(".")[0] ?? type;
  const fields = Object.entries<any>(schema.properties).map(([name, field]) => {
    const value = fitting(field, samples, ownType, name);
    if (schema.required?.includes(name)) return [name, value];
    return [name, fc.oneof({ arbitrary: fc.constant(undefined), weight: 2 }, value)];
  });
  return fc
    .record(Object.fromEntries(fields))
    .map((all) => Object.fromEntries(Object.entries(all).filter(([, v]) => v !== undefined)));
}
