import type { ReactNode } from "react";
import { UploadButtons, Uploader } from "@/components/content/uploader";
import { usePrimitive } from "@/components/primitive/context";
import { SearchInput } from "@/components/ui/fields";
import { SplitView, Toolbar } from "@/components/ui/layout";
import { NothingOpen } from "@/components/ui/nothing-open";
import { NotAllowed } from "@/components/ui/states";
import { useFilter } from "@/components/ui/url-state";
import { FileDetail } from "./file-detail";
import { FileTree } from "./file-tree";
import { usePlace } from "./place";
import { useFileCalls } from "./requests";
import { SearchResults } from "./search-results";

export function FsPane(): ReactNode {
  const { can } = usePrimitive();
  const { path, line, folder, closeFile } = usePlace();
  const { put, stat } = useFileCalls();
  const example = can("fs_write") && { ...put("notes.md"), uploadFile: "notes.md" };
  return (
    <Uploader
      target={{ put: (to, replace) => put(to, replace ? undefined : 0), find: stat }}
      folder={folder}
      isAllowed={can("fs_write")}
    >
      <SplitView
        list={<FileList />}
        detail={path && can("fs_read") && <FileDetail key={path} path={path} line={line} />}
        placeholder={
          <NothingOpen title="No file is open" calls={{ "Write a file from a terminal": example }}>
            In the tree, arrows move and fold, and Enter opens.
          </NothingOpen>
        }
        onClose={closeFile}
      />
    </Uploader>
  );
}

function FileList(): ReactNode {
  const [search, setSearch] = useFilter("search");
  const found = search ? (
    <SearchResults search={search} onClear={() => setSearch("")} />
  ) : (
    <FileTree />
  );
  return (
    <>
      <Toolbar className="flex-nowrap">
        <SearchInput
          label="Search in files"
          value={search}
          onChange={setSearch}
          className="font-mono"
        />
        <UploadButtons />
      </Toolbar>
      {usePrimitive().can("fs_read") ? found : <NotAllowed needs="fs_read" />}
    </>
  );
}
