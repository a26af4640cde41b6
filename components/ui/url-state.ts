import { parseAsString, useQueryState } from "nuqs";
import { useDebounce } from "use-debounce";

const TYPING_PAUSE_MS = 200;

/** A filter in the URL's query; `""` when it is absent. Changing it adds no history entry. */
export function useFilter(name: string): [string, (value: string) => unknown] {
  return useQueryState(name, parseAsString.withDefault(""));
}

/** What is open, in the URL's query. It can be linked to, and the back button returns from it. */
export function useSelection(
  name: string,
): [value: string | null, select: (value: string | null) => unknown, close: () => void] {
  const [value, setValue] = useQueryState(name, { history: "push" });
  return [value || null, setValue, () => void setValue(null)];
}

/** A filter once the typing has paused, for a search that is too costly to run on every letter. */
export function useSettled<T>(typed: T): T {
  return useDebounce(typed, TYPING_PAUSE_MS)[0];
}
