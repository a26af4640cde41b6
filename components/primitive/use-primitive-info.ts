import { type QueryClient, type UseQueryResult, useQueryClient } from "@tanstack/react-query";
import { type Page, useApi } from "@/components/api/queries";
import type { PrimitiveInfo } from "@/lib/primitives/schemas";
import { primitiveRequest } from "./context";

type CachedList = Page<PrimitiveInfo> | { pages: Page<PrimitiveInfo>[] };

function findInLists(client: QueryClient, id: string): PrimitiveInfo | undefined {
  // The empty object matches a list's query, and not the id that follows in other paths.
  const lists = client.getQueriesData<CachedList>({
    queryKey: [..."/v1/primitives".split("/"), {}],
  });
  return lists
    .flatMap(([, list]) => (list && "pages" in list ? list.pages : (list ?? [])))
    .flatMap((page) => page.data)
    .find((primitive) => primitive.id === id);
}

/** Starts from the row of the list that led here, so that the page need not wait for an answer. */
export function usePrimitiveInfo(id = ""): UseQueryResult<PrimitiveInfo> {
  const client = useQueryClient();
  return useApi<PrimitiveInfo>(primitiveRequest(id), {
    enabled: id !== "",
    placeholderData: () => findInLists(client, id),
  });
}
