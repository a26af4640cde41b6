import { Ellipsis, FolderTree } from "lucide-react";
import type { ReactNode } from "react";
import { FolderBar } from "@/components/content/folder-bar";
import { baseName, folderOf } from "@/components/content/paths";
import { FileRow, FolderRow } from "@/components/content/rows";
import { UnsavedDot } from "@/components/editing/save-controls";
import { ListStatus } from "@/components/list/list-status";
import { VirtualList } from "@/components/list/virtual-list";
import { usePrimitive } from "@/components/primitive/context";
import { useItemCount } from "@/components/primitive/use-item-count";
import { plural } from "@/components/ui/format";
import { Empty } from "@/components/ui/states";
import { FolderActions } from "./folder-actions";
import { useFileCalls } from "./requests";
import { usePlace } from "./use-place";
import { type TreeRow, useTree } from "./use-tree";

const INDENT_PX = 14;

export function FileTree(): ReactNode {
  const { request, can } = usePrimitive();
  const { path, folder, openFile, chooseFolder } = usePlace();
  const tree = useTree(path ?? folder);
  const total = useItemCount();

  function open(row: TreeRow): void {
    if (row.kind === "file") openFile(row.key);
    else if (row.kind === "more") tree.showMore(row.folder);
    else {
      tree.fold(row.key, !row.isOpen);
      // Folding a folder steps out of it.
      chooseFolder(row.isOpen ? folderOf(row.key.slice(0, -1)) : row.key);
    }
  }

  const archive = request("/archive", { query: { dir: folder } });
  const calls = {
    "List this folder": request("/files", { query: { dir: folder } }),
    "Download it": { ...archive, outputFile: "files.tar.gz" },
    "Unpack an archive into it":
      can("fs_write") && ({ ...archive, method: "PUT", uploadFile: "files.tar.gz" } as const),
  };
  return (
    <>
      <FolderBar folder={folder} onOpen={chooseFolder}>
        <FolderActions />
      </FolderBar>
      <VirtualList
        label="Files"
        list={tree}
        keyOf={({ key }) => key}
        selected={path}
        onOpen={open}
        onFold={(row, unfold) => row.kind === "folder" && row.isOpen !== unfold && open(row)}
        empty={
          <Empty icon={FolderTree} title="No files yet">
            {can("fs_write") && "Drop files or folders here, or use Upload."}
          </Empty>
        }
      >
        {(row) => (
          <>
            <span className="-mr-2 max-w-1/2 shrink-0" style={{ width: row.depth * INDENT_PX }} />
            <RowContent row={row} />
          </>
        )}
      </VirtualList>
      <ListStatus count={total !== undefined && plural(total, "file")} calls={calls} />
    </>
  );
}

function RowContent({ row }: { row: TreeRow }): ReactNode {
  const { file } = useFileCalls();
  switch (row.kind) {
    case "folder":
      return (
        <FolderRow name={baseName(row.key.slice(0, -1))} folder={row.key} isOpen={row.isOpen} />
      );
    case "file":
      return (
        <FileRow name={baseName(row.key)} info={row.info}>
          <UnsavedDot id={file(row.key).path} />
        </FileRow>
      );
    case "more":
      return (
        <span className="flex items-center gap-2 text-accent">
          <Ellipsis />
          Show more
        </span>
      );
  }
}
