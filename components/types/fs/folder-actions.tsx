import { Download, FilePlus, FolderPlus, PackageOpen } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "@/components/api/queries";
import { api, explainConflict } from "@/components/api/request";
import { download, upload } from "@/components/api/transfer";
import { baseName } from "@/components/content/paths";
import { usePrimitive } from "@/components/primitive/context";
import { Button } from "@/components/ui/button";
import { Dialog, DialogButton, useDialog } from "@/components/ui/dialog";
import { FileDialog } from "@/components/ui/file-dialog";
import { plural } from "@/components/ui/format";
import { Menu, removal } from "@/components/ui/menu";
import { Names } from "@/components/ui/names";
import { toast, withProgress } from "@/components/ui/toast";
import type { Unpacked } from "@/lib/types/fs/schemas";
import { PathDialog, usePathActions } from "./path-actions";
import { useFileCalls } from "./requests";
import { usePlace } from "./use-place";

export function FolderActions(): ReactNode {
  const { primitive, request, can } = usePrimitive();
  const { folder, openFile, chooseFolder } = usePlace();
  const { put } = useFileCalls();
  const [report, showReport] = useDialog();
  const dir = folder.slice(0, -1);
  const { items, deleteDialog } = usePathActions(dir);
  const archive = request("/archive", { query: { dir } });

  async function createFile(path: string): Promise<void> {
    await api(put(path, 0)).catch(explainConflict("A file with this path already exists."));
    openFile(path);
  }
  async function createFolder(path: string): Promise<void> {
    await api(request("/mkdir", { method: "POST", body: { path } }));
    chooseFolder(`${path}/`);
  }
  const unpack = useAction(async (file: File) => {
    const { files, skipped } = await withProgress(`Unpacking ${file.name}`, (progress) =>
      upload<Unpacked>(archive, file, progress),
    );
    const title = `Unpacked ${plural(files, "file")}`;
    if (skipped.length === 0) return toast(title);
    showReport(
      <Dialog title={title} description="These are links, devices or pipes, and were skipped.">
        <Names names={skipped} />
      </Dialog>,
    );
  });

  return (
    <>
      {can("fs_write") && (
        <DialogButton
          variant="ghost"
          icon={FilePlus}
          label="New file"
          dialog={
            <PathDialog title="New file" submit="Create" initial={folder} action={createFile} />
          }
        />
      )}
      <Button
        variant="ghost"
        icon={Download}
        label="Download as an archive"
        onClick={() =>
          download(archive, `${baseName(dir) || primitive.name}.tar.gz`).catch(toast.error)
        }
      />
      <Menu
        label="Actions for this folder"
        items={[
          can("fs_write") && {
            label: "New folder",
            icon: FolderPlus,
            dialog: (
              <PathDialog
                title="New folder"
                submit="Create"
                initial={folder}
                action={createFolder}
              />
            ),
          },
          can("fs_write") && {
            label: "Unpack an archive here",
            icon: PackageOpen,
            dialog: (
              <FileDialog
                title="Unpack an archive"
                description="It lands whole or not at all, and replaces files that have the same paths."
                label="A .tar or .tar.gz file"
                submit="Unpack"
                onChosen={unpack.mutate}
              />
            ),
          },
          ...(dir ? [...items, can("fs_delete") && removal("Delete folder", deleteDialog)] : []),
        ]}
      />
      {report}
    </>
  );
}
