// HTTP's conditions on a file or an object (RFC 9110, section 13).
import { ApiError } from "@/lib/core/errors";
import { SECOND_MS } from "@/lib/core/limits";
import type { Item } from "@/lib/primitives/items";
import { etagOf } from "./read";
import type { ContentAttrs } from "./write";

/** A request's headers will do. */
export type Conditions = Partial<
  Record<"if-match" | "if-none-match" | "if-unmodified-since", string>
>;

interface Validators {
  etag: string;
  updatedAt: number;
}

/** Quotes may be left out, since shells eat them. Our tags hold no comma. */
function tagsIn(header: string): string[] {
  return header.split(",").map((tag) => tag.trim().replace(/^(W\/)?"?(.*?)"?$/s, '$1"$2"'));
}

/** A weak tag, which a compressing proxy makes of ours, does not promise the same bytes. */
export function matchesStrongly(header: string, etag: string): boolean {
  return tagsIn(header).includes(etag);
}

/** Whether `If-None-Match` names the content. */
export function isKnown({ "if-none-match": header }: Conditions, etag: string): boolean {
  if (header === undefined) return false;
  return header === "*" || matchesStrongly(header.replaceAll("W/", ""), etag);
}

function refusal(header: string, subject: string, problem: string): ApiError {
  return new ApiError("precondition_failed", `${header}: ${subject} ${problem}`);
}

/** Checks `If-Match`, or without that `If-Unmodified-Since`. */
export function requireUnchanged(
  { "if-match": ifMatch, "if-unmodified-since": since }: Conditions,
  current: Validators | undefined,
  subject: string,
): void {
  if (ifMatch !== undefined) {
    if (!current) throw refusal("If-Match", subject, "does not exist");
    if (ifMatch === "*" || matchesStrongly(ifMatch, current.etag)) return;
    throw refusal("If-Match", subject, "has another ETag");
  }
  // Dates have whole seconds, and one that cannot be read sets no condition.
  if (since && current && current.updatedAt >= Date.parse(since) + SECOND_MS) {
    throw refusal("If-Unmodified-Since", subject, "has changed since then");
  }
}

/** All the conditions of a write or a delete. */
export function requireConditions(
  conditions: Conditions,
  item: Item<ContentAttrs> | undefined,
  subject: string,
): void {
  const current = item && { etag: etagOf(item.attrs), updatedAt: item.updated_at };
  requireUnchanged(conditions, current, subject);
  if (current && isKnown(conditions, current.etag)) {
    throw refusal("If-None-Match", subject, "already exists");
  }
}
