import type { ReactNode } from "react";
import { Uploader } from "@/components/content/uploader";
import { NothingOpen } from "@/components/item/placeholders";
import { SplitView } from "@/components/item/split-view";
import { usePrimitive } from "@/components/primitive/context";
import { FileDetail } from "./file-detail";
import { FileList } from "./file-list";
import { useFileCalls } from "./requests";
import { usePlace } from "./use-place";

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
          <NothingOpen noun="file" calls={{ "Write a file from a terminal": example }}>
            In the tree, arrows move and fold, and Enter opens.
          </NothingOpen>
        }
        onClose={closeFile}
      />
    </Uploader>
  );
}
