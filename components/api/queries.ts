import {
  keepPreviousData,
  type QueryKey,
  type UseMutationResult,
  type UseQueryOptions,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
  useQueryClient,
} from "@tanstack/react-query";
import { useMemo, useRef } from "react";
import { toast } from "@/components/ui/toast";
import { MINUTE_MS, SECOND_MS } from "@/lib/core/limits";
import { type ApiRequest, api, orMissing } from "./request";

export interface Page<T> {
  data: T[];
  next_cursor: string | null;
}

/** What a view needs in order to show that its data is on the way, or failed. */
export interface Loadable {
  isPending: boolean;
  error: Error | null;
  refetch: () => unknown;
}

export interface Pages<T, P = Page<T>> extends Loadable {
  items: T[];
  pages: P[];
  /** The rows are those of the previous request, kept until the new ones arrive. */
  isPrevious: boolean;
  /** Present while there is another page and none is being fetched. */
  loadMore?: () => void;
  hasMore: boolean;
}

type ReadOptions<T> = Omit<UseQueryOptions<T>, "queryKey" | "queryFn">;

/** Starts with the path's segments, so `path.split("/")` matches every read at or under a path. */
export function queryKeyOf({ path, ...rest }: ApiRequest): QueryKey {
  return [...path.split("/"), rest];
}

/** Reads one answer. It is read again after every action, unless `staleTime` is `"static"`. */
export function useApi<T>(request: ApiRequest, options?: ReadOptions<T>): UseQueryResult<T> {
  return useQuery({
    queryKey: queryKeyOf(request),
    queryFn: ({ signal }) => api<T>(request, signal),
    ...options,
  });
}

/** Reads an item that may be gone, in which case it is `null`. */
export function useItem<T>(
  request: ApiRequest,
  options?: ReadOptions<T | null>,
): UseQueryResult<T | null> {
  return useQuery({
    queryKey: queryKeyOf(request),
    queryFn: ({ signal }) => orMissing(api<T>(request, signal)),
    ...options,
  });
}

/** A `refetchInterval` that reads an expiring item again just after it should be gone. */
export function untilExpiry(item?: { expires_at: number | null } | null): number | false {
  if (!item?.expires_at) return false;
  return Math.min(MINUTE_MS, Math.max(0, item.expires_at - Date.now()) + SECOND_MS);
}

/** Reads a list page by page. The cursor goes in the body if there is one, else in the query. */
export function usePages<T, P extends Page<T> = Page<T>>(
  request: ApiRequest,
  options?: { enabled?: boolean; refetchInterval?: number },
): Pages<T, P> {
  const list = useInfiniteQuery({
    queryKey: [...queryKeyOf(request), "pages"],
    queryFn: ({ pageParam: cursor, signal }) => {
      const part = request.body ? "body" : "query";
      return api<P>({ ...request, [part]: { ...(request[part] as object), cursor } }, signal);
    },
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    placeholderData: keepPreviousData,
    ...options,
  });
  const pages = list.data?.pages;
  const items = useMemo(() => pages?.flatMap((page) => page.data) ?? [], [pages]);
  const canLoad = list.hasNextPage && !list.isFetching && !list.error;
  return {
    items,
    pages: pages ?? [],
    isPending: list.isPending,
    isPrevious: list.isPlaceholderData,
    error: list.error,
    refetch: list.refetch,
    hasMore: list.hasNextPage,
    loadMore: canLoad ? list.fetchNextPage : undefined,
  };
}

/**
 * A change made by a control. Whatever is on screen is read again afterwards. A failure is shown
 * as a toast, unless `onError` deals with it.
 */
export function useAction<Input = void, Result = unknown>(
  run: (input: Input) => Promise<Result>,
  options: { done?: string; onError?: (error: Error) => void } = {},
): UseMutationResult<Result, Error, Input> {
  const { done, onError = toast.error } = options;
  const lastError = useRef<Error>(null);
  return useMutation({
    mutationFn: (input) => {
      if (lastError.current) toast.withdraw(lastError.current);
      return run(input);
    },
    onSuccess: () => done && toast(done),
    onError: (error) => {
      lastError.current = error;
      onError(error);
    },
  });
}

/** Reads everything that is on screen again. */
export function useRefresh(): () => void {
  const client = useQueryClient();
  return () => void client.invalidateQueries();
}
