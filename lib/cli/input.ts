import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { InvalidArgumentError } from "commander";
import { RawJson } from "@/lib/core/json";
import { usageError } from "./failure";

export function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number.");
}

/** A file, or standard input for "-". */
export function openInput(file: string): Readable {
  return file === "-" ? process.stdin : createReadStream(file, { highWaterMark: 1024 * 1024 });
}

/** UTF-8, or UTF-16 with a byte order mark, as PowerShell saves it. */
export async function readText(file: string): Promise<string> {
  const bytes = await buffer(openInput(file));
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw usageError(`${file === "-" ? "the input" : file} is not UTF-8 text`);
  }
}

/** Where to read what was not given as an argument. A terminal would only seem to hang. */
export function sourceOf(
  what: string,
  argument: string | undefined,
  file: string | undefined,
): string | undefined {
  if (argument !== undefined && file !== undefined)
    throw usageError(`give ${what} or --file, not both`);
  if (argument !== undefined) return undefined;
  if (file === undefined && process.stdin.isTTY)
    throw usageError(`give ${what}, or --file, or pipe it in`);
  return file ?? "-";
}

/** JSON as it was typed, or else text. What only looks like JSON is more likely a slip than text. */
export function jsonOrText(field: string, text: string): RawJson | string {
  try {
    JSON.parse(text);
    return new RawJson(text);
  } catch (error) {
    if (!/^\s*[[{"]/.test(text)) return text;
    throw usageError(`${field}: looks like JSON, but is not: ${(error as Error).message}`);
  }
}
