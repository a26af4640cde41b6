import { isInteger, parse, stringify } from "lossless-json";

export interface JsonCodec {
  parse(text: string): unknown;
  stringify(value: unknown): string;
}

/** Text without a match holds no integer that a `number` would round. */
const LONG_INTEGER = /[:,[]\s*-?\d{16,}\s*[,\]}]/;

function parseNumber(text: string): number | bigint {
  const number = Number(text);
  return isInteger(text) && !Number.isSafeInteger(number) ? BigInt(text) : number;
}

/** JSON in which an integer past 2^53 is a `bigint`. The engine's own, faster code does the rest. */
export const exactIntegers: JsonCodec = {
  parse: (text) =>
    LONG_INTEGER.test(text)
      ? parse(text, null, { parseNumber, onDuplicateKey: ({ newValue }) => newValue })
      : JSON.parse(text),
  stringify(value) {
    try {
      return JSON.stringify(value);
    } catch (error) {
      if (!/bigint/i.test(String(error))) throw error;
      return stringify(value) as string;
    }
  },
};
