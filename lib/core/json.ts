import { JsonReader } from "./json-reader";
import { RawJson } from "./raw-json";

export { RawJson };

/** Parses JSON. Object members named in `rawFields` stay text, as `RawJson`. */
export function parseJson(text: string, rawFields: ReadonlySet<string>): unknown {
  const steps = new JsonReader(text, rawFields).read();
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

const NEEDS_ESCAPE = /[^ !#-[\]-\ud7ff]/;

/** Most strings of an answer are names and ids, for which a call of the engine costs the most. */
function quoted(text: string): string {
  return NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`;
}

const MAX_LABELS = 1000;
const MAX_LABEL_CHARS = 32;
const labels = new Map<string, string>();

/** A member's name and colon. Answers use the same few names over and over. */
function labelOf(name: string): string {
  let label = labels.get(name);
  if (label === undefined) {
    label = `${JSON.stringify(name)}:`;
    if (labels.size < MAX_LABELS && name.length <= MAX_LABEL_CHARS) labels.set(name, label);
  }
  return label;
}

/** `JSON.stringify` for plain data that may hold `RawJson` and bigints. */
export function stringifyJson(value: unknown): string {
  if (typeof value === "string") return quoted(value);
  if (typeof value === "bigint" || Number.isFinite(value)) return String(value);
  if (typeof value !== "object") return JSON.stringify(value) ?? "null";
  if (value === null) return "null";
  if (value instanceof RawJson) return value.text;
  // Adding strings copies nothing until the text is used, where `join` would at once.
  let members = "";
  if (Array.isArray(value)) {
    for (const item of value) members += `${members && ","}${stringifyJson(item)}`;
    return `[${members}]`;
  }
  for (const name in value) {
    const member = (value as Record<string, unknown>)[name];
    if (member !== undefined) {
      members += `${members && ","}${labelOf(name)}${stringifyJson(member)}`;
    }
  }
  return `{${members}}`;
}
