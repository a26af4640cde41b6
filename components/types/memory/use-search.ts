import { parseAsInteger, parseAsString, useQueryStates, type Values } from "nuqs";
import { type Page, type Pages, usePages } from "@/components/api/queries";
import type { ApiRequest } from "@/components/api/request";
import { jsonFault } from "@/components/editing/json-text";
import { usePrimitive } from "@/components/primitive/context";
import { useSettled } from "@/components/ui/url-state";
import { RawJson, stringifyJson } from "@/lib/core/json";
import { MAX_RECALL_ITEMS } from "@/lib/core/limits";
import type { Memory, RecallAnswer, Recalled } from "@/lib/types/memory/schemas";
import { parseTags } from "./tags";

const PARAMETERS = {
  query: parseAsString,
  tags: parseAsString,
  thread: parseAsString,
  metadata: parseAsString,
  since: parseAsInteger,
  until: parseAsInteger,
};

export type SearchValues = Values<typeof PARAMETERS>;
export const NO_SEARCH: SearchValues = {
  query: null,
  tags: null,
  thread: null,
  metadata: null,
  since: null,
  until: null,
};
export type Row = Memory & Partial<Recalled>;

export interface Search {
  values: SearchValues;
  set: (values: Partial<SearchValues>) => Promise<unknown>;
  /** The filter as the API takes it, if there is one. */
  filter: object | undefined;
  request: ApiRequest;
  list: Pages<Row, Page<Row> & Partial<Omit<RecallAnswer, "data">>>;
}

function filterOf({ tags, thread, metadata, since, until }: SearchValues): object | undefined {
  const fields = Object.entries({
    tags: tags && parseTags(tags),
    thread,
    // An edited address may hold anything. Sent as a string, it gets the server's own refusal.
    metadata: metadata && (jsonFault(metadata) ? metadata : new RawJson(metadata)),
    since,
    until,
  }).filter(([, value]) => value !== null && value !== "");
  return fields.length > 0 ? Object.fromEntries(fields) : undefined;
}

/** The search in the address, and what it finds: by recall with a query, else as a list. */
export function useSearch(): Search {
  const scope = usePrimitive();
  const [values, set] = useQueryStates(PARAMETERS);
  const typed = values.query?.trim();
  const query = useSettled(typed);
  const filter = filterOf(values);
  const exact = ["metadata"];
  const request = query
    ? scope.request("/recall", {
        method: "POST",
        body: { query, filter, limit: MAX_RECALL_ITEMS, highlight: true },
        exact,
      })
    : // A thread reads from its start; anything else, from the newest.
      scope.request("/memories", {
        query: { filter: filter && stringifyJson(filter), reverse: !values.thread },
        exact,
      });
  const list: Search["list"] = usePages(request, { enabled: scope.can("memory_recall") });
  const isPrevious = list.isPrevious || query !== typed;
  return { values, set, filter, request, list: { ...list, isPrevious } };
}
