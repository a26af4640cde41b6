import type { ReactNode } from "react";
import { folderOf } from "@/components/content/paths";
import { Uploader } from "@/components/content/uploader";
import { NothingOpen } from "@/components/item/placeholders";
import { SplitView } from "@/components/item/split-view";
import { usePrimitive } from "@/components/primitive/context";
import { useFilter, useSelection } from "@/components/ui/url-state";
import { ObjectDetail } from "./object-detail";
import { ObjectList } from "./object-list";
import { useObjectCalls } from "./requests";

export function StoragePane(): ReactNode {
  const { can } = usePrimitive();
  const calls = useObjectCalls();
  const [key, select, close] = useSelection("key");
  const [prefix] = useFilter("prefix");
  const example = can("storage_write") && {
    ...calls.put("photo.jpg", true),
    uploadFile: "photo.jpg",
  };
  return (
    <Uploader target={calls} folder={folderOf(prefix)} isAllowed={can("storage_write")}>
      <SplitView
        list={<ObjectList selected={key} onOpen={select} />}
        detail={
          key && can("storage_read") && <ObjectDetail key={key} name={key} onDeleted={close} />
        }
        placeholder={<NothingOpen noun="object" calls={{ "Upload from a terminal": example }} />}
        onClose={close}
      />
    </Uploader>
  );
}
