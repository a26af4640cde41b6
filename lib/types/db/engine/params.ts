import { isDeepStrictEqual } from "node:util";
import { ApiError } from "@/lib/core/errors";
import { tokenize } from "@/lib/core/sql-tokens";
import { refusal } from "@/lib/types/db/sql/classify";
import { scratch } from "./connection";

type Value = null | bigint | number | string | Buffer;
type Member = [key: bigint | string, type: string, value: Value];

const MAX_PARAMETERS = 32_766;
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;

// SQLite's JSON reader keeps 64-bit integers, and tells 1 from 1.0. JSON.parse does neither.
const members = scratch
  .prepare<[string], Member>("SELECT key, type, value FROM json_each(?)")
  .raw();

/** The driver's arguments for a statement, from `params` as JSON text: an array or an object. */
export function bindings(sql: string, params = "[]"): unknown[] {
  const slots = parameterSlots(sql);
  const given = params === "[]" ? [] : members.all(params);
  const values = params.startsWith("[") ? byPosition(slots, given) : byName(slots, given);

  const unnamed: Value[] = [];
  const named: Record<string, Value> = {};
  for (const [index, value] of values.entries()) {
    const name = slots[index]?.slice(1);
    if (!name) unnamed.push(value);
    else if (!Object.hasOwn(named, name)) Object.defineProperty(named, name, { value });
    else if (!isDeepStrictEqual(named[name], value)) {
      // SQLite tells `:a` from `@a`, but the driver binds both by the name alone.
      const twin = slots.find((slot) => slot?.slice(1) === name);
      throw refusal(`${twin} and ${slots[index]} cannot take different values; rename one`);
    }
  }
  return unnamed.length === values.length ? [unnamed] : [unnamed, named];
}

/** The name of each parameter, in SQLite's numbering. A bare `?` has none. */
function parameterSlots(sql: string): (string | undefined)[] {
  const slots: (string | undefined)[] = [];
  const seen = new Set<string>();
  for (const { kind, start, end } of tokenize(sql)) {
    if (kind !== "parameter") continue;
    const name = sql.slice(start, end);
    if (name === "?") slots.push(undefined);
    else if (name[0] === "?") slots[Math.min(Number(name.slice(1)), MAX_PARAMETERS) - 1] ??= name;
    else if (!seen.has(name)) slots.push(name);
    seen.add(name);
  }
  return Array.from(slots);
}

function byPosition(slots: (string | undefined)[], given: Member[]): Value[] {
  if (given.length !== slots.length) {
    throw refusal(`the statement takes ${slots.length} params, but got ${given.length}`);
  }
  return slots.map((name, index) => {
    // To SQLite `$2` is just a name, but whoever writes it means the second value.
    const position = name && /^\$\d+$/.test(name) ? Number(name.slice(1)) - 1 : index;
    const member = given[position];
    if (!member) throw refusal(`params has no value for ${name}`);
    return toValue(member);
  });
}

function byName(slots: (string | undefined)[], given: Member[]): Value[] {
  const byKey = new Map(given.map((member) => [member[0], member]));
  return slots.map((name) => {
    if (!name) throw refusal("the statement has a ? parameter, so params must be an array");
    const member = byKey.get(name) ?? byKey.get(name.slice(1));
    if (!member) throw refusal(`params has no value for ${name}`);
    return toValue(member);
  });
}

function toValue([key, type, value]: Member): Value {
  if (type === "integer" && typeof value !== "bigint") {
    throw invalid(key, "does not fit in 64 bits; send it as a string, or with a decimal point");
  }
  if (type !== "object" && type !== "array") return value;
  const { base64, ...rest } = JSON.parse(value as string);
  if (typeof base64 !== "string" || Object.keys(rest).length > 0) {
    throw invalid(key, 'must be null, a boolean, a number, a string or { "base64": "…" }');
  }
  if (!BASE64.test(base64) || base64.length % 4 === 1) throw invalid(key, "is not valid base64");
  return Buffer.from(base64, "base64");
}

function invalid(key: Member[0], problem: string): ApiError {
  return new ApiError("invalid_request", `params.${key} ${problem}`);
}
