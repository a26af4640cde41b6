import { type UseQueryResult, useQuery } from "@tanstack/react-query";

/** Loads code on demand. Suspense would do too, but it holds back what it reveals for 300 ms. */
export function useModule<T>(
  name: string,
  load: () => Promise<T>,
  enabled = true,
): UseQueryResult<T> {
  return useQuery({
    queryKey: ["module", name],
    queryFn: load,
    enabled,
    staleTime: "static",
    gcTime: Infinity,
    structuralSharing: false,
  });
}
