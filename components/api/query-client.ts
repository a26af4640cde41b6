import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { SECOND_MS } from "@/lib/core/limits";
import { hasStatus, isPassing } from "./request";

const MAX_RETRY_MS = 5 * SECOND_MS;

export function createQueryClient(onSignedOut: () => void): QueryClient {
  function onError(error: Error): void {
    if (hasStatus(error, 401)) onSignedOut();
  }
  const client: QueryClient = new QueryClient({
    queryCache: new QueryCache({ onError }),
    mutationCache: new MutationCache({
      onError,
      // One change shows in many places (lists, sizes, audit), and a failure often means that the
      // screen was out of date. Only the reads that are on screen are sent again.
      onSettled: () => void client.invalidateQueries(),
    }),
    defaultOptions: {
      // The server is often on this machine, where the browser's idea of "offline" means nothing.
      queries: {
        networkMode: "always",
        retry: (_failures, error) => isPassing(error),
        retryDelay: (failures, error) =>
          Math.max(
            isPassing(error) ? error.retryAfterMs : 0,
            Math.min(failures * SECOND_MS, MAX_RETRY_MS),
          ),
      },
      mutations: { networkMode: "always", gcTime: 0 },
    },
  });
  return client;
}
