import type { ReactNode } from "react";
import { UploadButtons } from "@/components/content/uploader";
import { ListSearch } from "@/components/list/list-search";
import { usePrimitive } from "@/components/primitive/context";
import { NotAllowed } from "@/components/ui/states";
import { FileTree } from "./file-tree";
import { SearchResults } from "./search-results";
import { usePlace } from "./use-place";
import { useSearch } from "./use-search";
/** The tree, or what a search finds. */
export function FileList(): ReactNode {
  const { can } = usePrimitive();
  const { openFile } = usePlace();
  const search = useSearch();
  const { values, set, list } = search;
  const found = values.search ? <SearchResults search={search} /> : <FileTree />;
  return (
    <>
      <ListSearch
        label="Search in files"
        value={values.search}
        onChange={(text) => set({ search: text })}
        list={values.search ? list : undefined}
        onEnter={(first) => first && openFile(first.path, first.line)}
      >
        <UploadButtons />
      </ListSearch>
      {can("fs_read") ? found : <NotAllowed needs="fs_read" />}
    </>
  );
}
