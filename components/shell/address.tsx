import { useSearchParams } from "next/navigation";
import { renderQueryString } from "nuqs/adapters/custom";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import type { ReactNode } from "react";
import {
  startTransition,
  useCallback,
  useEffectEvent,
  useLayoutEffect,
  useOptimistic,
} from "react";

/**
 * Keeps state in the URL's query. Next.js writes the address again whenever it has rendered one,
 * which on a slow page may be after a newer one was set. The next change, or a reload, would then
 * start from the older query. So the newest is put back, until the router has caught up with it.
 */
export function Address({ children }: { children: ReactNode }): ReactNode {
  const rendered = useSearchParams();
  const [newest, setNewest] = useOptimistic<string | null>(null);
  const putBack = useEffectEvent(() => {
    if (newest === null) return;
    // With the router's own state, it does not count as a navigation.
    history.replaceState(history.state, "", location.pathname + newest + location.hash);
  });
  useLayoutEffect(() => putBack(), [rendered]);
  const note = useCallback((query: URLSearchParams) => {
    startTransition(() => setNewest(renderQueryString(query)));
    return query;
  }, []);
  return <NuqsAdapter processUrlSearchParams={note}>{children}</NuqsAdapter>;
}
