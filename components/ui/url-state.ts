import { parseAsString, useQueryState } from "nuqs";

/** A filter in the URL's query; `""` when it is absent. Changing it adds no history entry. */
export function useFilter(name: string): [string, (value: string) => unknown] {
  return useQueryState(name, parseAsString.withDefault(""));
}

/** What is open, in the URL's query. It can be linked to, and the back button returns from it. */
export function useSelection(name: string): [string | null, (value: string | null) => unknown] {
  const [value, setValue] = useQueryState(name, { history: "push" });
  return [value || null, setValue];
}
