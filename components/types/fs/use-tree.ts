import { keepPreviousData, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { type Loadable, queryKeyOf } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { foldersTo } from "@/components/content/paths";
import { usePrimitive } from "@/components/primitive/context";
import { MAX_PAGE_ITEMS, SECOND_MS } from "@/lib/core/limits";
import type { FileInfo, FilePage } from "@/lib/types/fs/schemas";

/** So that unfolding one folder does not read the others again. Any action still does. */
const FRESH_MS = 10 * SECOND_MS;

export type TreeRow = { key: string; depth: number } & (
  | { kind: "file"; info: FileInfo }
  | { kind: "folder"; isOpen: boolean }
  | { kind: "more"; folder: string }
);

export interface Tree extends Loadable {
  items: TreeRow[];
  fold: (folder: string, unfold: boolean) => void;
  showMore: (folder: string) => void;
}

/** The rows of the folders that are unfolded. Those that lead to `shown` unfold by themselves. */
export function useTree(shown: string): Tree {
  const { request } = usePrimitive();
  const client = useQueryClient();
  /** How many pages of each folder are listed. */
  const [pages, setPages] = useState<Record<string, number>>({ "": 1 });
  const [revealed, setRevealed] = useState("");
  if (shown !== revealed) {
    setRevealed(shown);
    const path = foldersTo(shown).map((folder) => [folder, pages[folder] || 1]);
    setPages({ ...pages, ...Object.fromEntries(path) });
  }

  function readPage(dir: string, cursor: string): Promise<FilePage> {
    const call = request("/files", { query: { dir, cursor, limit: MAX_PAGE_ITEMS } });
    return client.fetchQuery({
      queryKey: queryKeyOf(call),
      queryFn: () => api<FilePage>(call),
      staleTime: FRESH_MS,
    });
  }

  /** Asks for all the unfolded folders at once, or a deep path would take a round trip a level. */
  function allRows(): Promise<TreeRow[]> {
    const unfolded = Object.keys(pages).filter((dir) =>
      foldersTo(dir).every((each) => pages[each]),
    );
    // The walk meets any failure again, unless the folder is gone.
    for (const dir of unfolded) readPage(dir, "").catch(() => {});
    return rowsOf("", 0);
  }

  async function rowsOf(dir: string, depth: number): Promise<TreeRow[]> {
    const entries: FileInfo[] = [];
    let cursor: string | null = "";
    for (let page = 0; page < (pages[dir] ?? 0) && cursor !== null; page++) {
      const found = await readPage(dir, cursor);
      entries.push(...found.data);
      cursor = found.next_cursor;
    }
    const folders = entries
      .filter(({ type }) => type === "dir")
      .map(async ({ path }): Promise<TreeRow[]> => {
        const key = `${path}/`;
        const isOpen = Boolean(pages[key]);
        return [
          { kind: "folder", key, depth, isOpen },
          ...(isOpen ? await rowsOf(key, depth + 1) : []),
        ];
      });
    const rows = (await Promise.all(folders)).flat();
    for (const info of entries) {
      if (info.type === "file") rows.push({ kind: "file", key: info.path, depth, info });
    }
    if (cursor !== null) rows.push({ kind: "more", key: `${dir}/`, depth, folder: dir });
    return rows;
  }

  const { data, isPending, error } = useQuery({
    queryKey: [...queryKeyOf(request("/files")), "tree", pages],
    queryFn: allRows,
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 0,
  });
  return {
    items: data ?? [],
    isPending,
    error,
    refetch: () => client.invalidateQueries(),
    fold: (folder, unfold) => setPages({ ...pages, [folder]: unfold ? pages[folder] || 1 : 0 }),
    showMore: (folder) => setPages({ ...pages, [folder]: (pages[folder] ?? 0) + 1 }),
  };
}
