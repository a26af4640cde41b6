import type { Values } from "nuqs";
import { parseAsBoolean, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { Pages } from "@/components/api/queries";
import { usePages } from "@/components/api/queries";
import type { ApiRequest } from "@/components/api/request";
import { usePrimitive } from "@/components/primitive/context";
import { useSettled } from "@/components/ui/url-state";
import type { FileInfo, GrepMatch } from "@/lib/types/fs/schemas";

const PARAMETERS = {
  search: parseAsString.withDefault(""),
  mode: parseAsStringLiteral(["text", "regex", "names"]).withDefault("text"),
  case: parseAsBoolean.withDefault(false),
  glob: parseAsString.withDefault(""),
};

type SearchValues = Values<typeof PARAMETERS>;

/** A line that matches, or a file whose name does. */
export type Found = GrepMatch | (FileInfo & { line?: undefined });

export interface Search {
  values: SearchValues;
  set: (values: Partial<SearchValues>) => unknown;
  request: ApiRequest;
  list: Pages<Found>;
}

/** The search in the address, and what it finds. */
export function useSearch(): Search {
  const scope = usePrimitive();
  const [values, set] = useQueryStates(PARAMETERS);
  const pattern = useSettled(values.search);
  const glob = useSettled(values.glob) || undefined;
  const names = `${pattern.includes("/") ? "**/" : ""}*${pattern}*`;
  const request =
    values.mode === "names"
      ? scope.request("/files", { query: { glob: names, recursive: true, type: "file" } })
      : scope.request("/grep", {
          method: "POST",
          body: { pattern, glob, literal: values.mode === "text", ignore_case: !values.case },
        });
  const list = usePages<Found>(request, { enabled: pattern !== "" && scope.can("fs_read") });
  const isPrevious = list.isPrevious || pattern !== values.search;
  return { values, set, request, list: { ...list, isPrevious } };
}
