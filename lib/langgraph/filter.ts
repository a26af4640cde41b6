import { isDeepStrictEqual } from "node:util";
import { invalid } from "@/lib/client/encode";

type Fields = Record<string, unknown>;
type Test = (value: unknown, operand: unknown) => boolean;

/** Two strings, such as dates, compare as text. NaN, which fails every test, if there is no order. */
function compare(value: unknown, operand: unknown): number {
  if (typeof value === "number" && typeof operand === "number") return value - operand;
  if (typeof value !== "string" || typeof operand !== "string") return Number.NaN;
  return Number(value > operand) - Number(value < operand);
}

function isAmong(value: unknown, operand: unknown): boolean {
  if (!Array.isArray(operand)) throw invalid("filter", "$in and $nin take an array");
  return operand.some((each) => isDeepStrictEqual(value, each));
}

const OPERATORS: Record<string, Test> = {
  $eq: isDeepStrictEqual,
  $ne: (value, operand) => !isDeepStrictEqual(value, operand),
  $gt: (value, operand) => compare(value, operand) > 0,
  $gte: (value, operand) => compare(value, operand) >= 0,
  $lt: (value, operand) => compare(value, operand) < 0,
  $lte: (value, operand) => compare(value, operand) <= 0,
  $in: isAmong,
  $nin: (value, operand) => !isAmong(value, operand),
};

/** Values have been through JSON, which makes text of a date. */
function asStored(operand: unknown): unknown {
  return JSON.parse(JSON.stringify({ operand })).operand;
}

/** A search's filter, as a test of an item's value. */
export function matcherOf(filter?: Fields | null): (value: Fields) => boolean {
  const tests = Object.entries(filter ?? {}).flatMap(([field, condition]) => {
    const entries = Object.entries(Object(condition));
    const hasOperators = entries.some(([name]) => name.startsWith("$"));
    return (hasOperators ? entries : [["$eq", condition] as const]).map(([name, operand]) => {
      const test = Object.hasOwn(OPERATORS, name) && OPERATORS[name];
      const stored = asStored(operand);
      if (test) return (value: Fields) => test(value[field], stored);
      throw invalid(
        `filter.${field}`,
        `${name} is not one of ${Object.keys(OPERATORS).join(", ")}`,
      );
    });
  });
  return (value) => tests.every((test) => test(value));
}
