import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useSyncExternalStore } from "react";
import { primitiveRequest, usePrimitive } from "./context";
import { TYPES } from "./types";

/** However fast an agent writes, the screen is read again at most this often. */
const REFRESH_MS = 500;
const REOPEN_MS = 2000;

function onVisibilityChange(notify: () => void): () => void {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}

/** Reads what is on screen again whenever the open primitive's data changes. */
export function useLiveUpdates(enabled = true): void {
  const { primitive, can } = usePrimitive();
  const client = useQueryClient();
  // A browser has only six connections to a server, so hidden tabs must give theirs up.
  const isVisible = useSyncExternalStore(
    onVisibilityChange,
    () => !document.hidden,
    () => false,
  );
  const isWatching =
    enabled && isVisible && !primitive.paused && can(...TYPES[primitive.type].listTools);
  const { path } = primitiveRequest(primitive.id);

  useEffect(() => {
    if (!isWatching) return;
    const reads = { queryKey: path.split("/") };
    let timer: ReturnType<typeof setTimeout> | undefined;
    function refreshSoon(): void {
      timer ??= setTimeout(() => {
        timer = undefined;
        // A read that is under way may have begun before the change, and a slow one must get to end.
        if (client.isFetching(reads) > 0) refreshSoon();
        else void client.invalidateQueries(reads);
      }, REFRESH_MS);
    }
    let events: EventSource;
    function watch(): void {
      events = new EventSource(`${path}/watch`);
      // Opening covers what was missed before it; an error may be a pause or a delete.
      for (const name of ["open", "message", "error"]) events.addEventListener(name, refreshSoon);
    }
    watch();
    // The browser reconnects after a break, but not after a refusal such as a 429 or a 503.
    const reopen = setInterval(
      () => events.readyState === EventSource.CLOSED && watch(),
      REOPEN_MS,
    );
    return () => {
      clearTimeout(timer);
      clearInterval(reopen);
      events.close();
    };
  }, [client, path, isWatching]);
}
