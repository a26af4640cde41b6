import { Download } from "lucide-react";
import type { ReactNode } from "react";
import type { ApiRequest } from "@/components/api/request";
import { streamToDisk } from "@/components/api/transfer";
import { ItemHeader } from "@/components/item/item-header";
import { Button } from "@/components/ui/button";
import { Facts } from "@/components/ui/facts";
import { formatBytes } from "@/components/ui/format";
import { Ago } from "@/components/ui/time";
import { baseName } from "./paths";

interface Props {
  noun: string;
  path: string;
  /** The call that reads the bytes. */
  request: ApiRequest;
  info: { size: number; content_type: string | null; updated_at: number | null };
  facts: Record<string, ReactNode>;
  canWrite: boolean;
  /** Left out if the key may not delete. */
  deleteDialog: ReactNode;
  /** More actions. */
  children: ReactNode;
}

/** The top of an open file or object. */
export function ContentHeader(props: Props): ReactNode {
  const { noun, path, request, info, facts, canWrite, deleteDialog, children } = props;
  const name = baseName(path) || "download";
  return (
    <ItemHeader
      noun={noun}
      name={path}
      actions={
        <>
          <Button
            variant="ghost"
            icon={Download}
            label="Download"
            onClick={() => streamToDisk(request, name)}
          />
          {children}
        </>
      }
      calls={{
        "Download it": { ...request, outputFile: name },
        "Replace it": canWrite && { ...request, method: "PUT", uploadFile: name },
        "Delete it": Boolean(deleteDialog) && { ...request, method: "DELETE" },
      }}
      deleteDialog={deleteDialog}
    >
      <Facts
        items={{
          Size: formatBytes(info.size),
          Type: info.content_type,
          Updated: info.updated_at !== null && <Ago at={info.updated_at} />,
          ...facts,
        }}
      />
    </ItemHeader>
  );
}
