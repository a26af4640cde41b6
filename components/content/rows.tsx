import { File, FileImage, Folder, FolderOpen } from "lucide-react";
import type { ReactNode } from "react";
import { RowFacts, RowName } from "@/components/list/row-parts";
import { formatBytes } from "@/components/ui/format";

interface FileRowProps {
  name: string;
  info: { size: number; content_type: string | null };
  children?: ReactNode;
}

export function FileRow({ name, info, children }: FileRowProps): ReactNode {
  const Icon = info.content_type?.startsWith("image/") ? FileImage : File;
  return (
    <>
      <Icon className="text-muted" />
      <RowName name={name} />
      {children}
      <RowFacts>{formatBytes(info.size)}</RowFacts>
    </>
  );
}

interface FolderRowProps {
  name: string;
  folder: string;
  isOpen?: boolean;
}

/** Files that are dropped on its row go into it. */
export function FolderRow({ name, folder, isOpen }: FolderRowProps): ReactNode {
  const Icon = isOpen ? FolderOpen : Folder;
  return (
    <>
      <Icon
        role="img"
        aria-label={isOpen ? "open folder" : "folder"}
        data-folder={folder}
        className="text-accent"
      />
      <RowName name={name} />
    </>
  );
}
