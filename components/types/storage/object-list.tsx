import { Archive, Link2 } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { usePages } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { FolderBar } from "@/components/content/folder-bar";
import { baseName, folderOf } from "@/components/content/paths";
import { FileRow, FolderRow } from "@/components/content/rows";
import { UploadButtons } from "@/components/content/uploader";
import { DeleteDialog } from "@/components/item/delete-dialog";
import { ListSearch } from "@/components/list/list-search";
import { countOf, ListStatus } from "@/components/list/list-status";
import { VirtualList } from "@/components/list/virtual-list";
import { usePrimitive } from "@/components/primitive/context";
import { Menu, removal } from "@/components/ui/menu";
import { Empty } from "@/components/ui/states";
import { useFilter, useSelection } from "@/components/ui/url-state";
import { MAX_PAGE_ITEMS } from "@/lib/core/limits";
import type { ObjectInfo, ObjectPage } from "@/lib/types/storage/schemas";
import { useObjectCalls } from "./requests";
import { SignDialog } from "./sign-dialog";

/** A folder is its prefix. */
type Row = ObjectInfo | string;

interface Props {
  selected: string | null;
  onOpen: (key: string | null) => unknown;
}

export function ObjectList({ selected, onOpen }: Props): ReactNode {
  const { request, can } = usePrimitive();
  const { object } = useObjectCalls();
  // The prefix is the folder plus the search. Only a change of folder is a step in the history.
  const [prefix, setPrefix] = useFilter("prefix");
  const [, openFolder] = useSelection("prefix");
  const folder = folderOf(prefix);
  const call = request("/objects", { query: { prefix, delimiter: "/", limit: MAX_PAGE_ITEMS } });
  const pages = usePages<ObjectInfo, ObjectPage>(call, { enabled: can("storage_read") });
  const items = useMemo(
    () => pages.pages.flatMap(({ prefixes, data }): Row[] => [...prefixes, ...data]),
    [pages.pages],
  );
  const list = { ...pages, items };

  function open(row: Row): void {
    if (typeof row === "string") openFolder(row);
    else onOpen(row.key);
  }

  async function deleteFolder(): Promise<void> {
    for (let cursor: string | null = ""; cursor !== null; ) {
      const page: ObjectPage = await api(
        request("/objects", { query: { prefix: folder, cursor } }),
      );
      await Promise.all(page.data.map(({ key }) => api({ ...object(key), method: "DELETE" })));
      cursor = page.next_cursor;
    }
    if (selected?.startsWith(folder)) onOpen(null);
    openFolder(folderOf(folder.slice(0, -1)) || null);
  }

  return (
    <>
      <ListSearch
        label="Search by prefix"
        value={baseName(prefix)}
        onChange={(text) => setPrefix(folder + text)}
        list={list}
        onEnter={(first) => first && open(first)}
      >
        <UploadButtons />
      </ListSearch>
      <FolderBar folder={folder} onOpen={(to) => openFolder(to || null)}>
        <Menu
          label="Actions for this folder"
          items={[
            can("storage_write") && {
              label: "Create an upload link",
              icon: Link2,
              dialog: <SignDialog name={folder} method="PUT" />,
            },
            folder !== "" &&
              can("storage_read", "storage_delete") &&
              removal(
                "Delete folder",
                <DeleteDialog noun="folder" name={folder} action={deleteFolder} />,
              ),
          ]}
        />
      </FolderBar>
      <VirtualList
        label="Objects"
        scope={prefix}
        list={list}
        keyOf={(row) => (typeof row === "string" ? row : row.key)}
        selected={selected}
        onOpen={open}
        needs="storage_read"
        onClearFilters={prefix !== folder && (() => setPrefix(folder))}
        empty={
          <Empty icon={Archive} title={folder ? "Nothing in this folder" : "No objects yet"}>
            {can("storage_write") && "Drop files or folders here, or use Upload."}
          </Empty>
        }
      >
        {(row) =>
          typeof row === "string" ? (
            <FolderRow name={baseName(row.slice(0, -1))} folder={row} />
          ) : (
            <FileRow name={baseName(row.key) || row.key} info={row} />
          )
        }
      </VirtualList>
      <ListStatus count={countOf(list, "item")} calls={{ "List this folder": call }} />
    </>
  );
}
