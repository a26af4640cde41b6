import { Download } from "lucide-react";
import type { ReactNode } from "react";
import type { ApiRequest } from "@/components/api/request";
import { download } from "@/components/api/transfer";
import { Button } from "@/components/ui/button";
import { CurlButton, type CurlCalls } from "@/components/ui/curl";
import { formatBytes } from "@/components/ui/format";
import { ItemHeader } from "@/components/ui/item-header";
import { Facts } from "@/components/ui/layout";
import { Ago } from "@/components/ui/time";
import { toast } from "@/components/ui/toast";
import { baseName } from "./paths";

interface Props {
  path: string;
  /** The call that reads the bytes. */
  request: ApiRequest;
  info: { size: number; content_type: string | null; updated_at: number | null };
  facts: Record<string, ReactNode>;
  canWrite: boolean;
  canDelete: boolean;
  /** More actions. */
  children: ReactNode;
}

/** The top of an open file or object. */
export function ContentHeader(props: Props): ReactNode {
  const { path, request, info, facts, canWrite, canDelete, children } = props;
  const name = baseName(path) || "download";
  const calls: CurlCalls = {
    "Download it": { ...request, outputFile: name },
    "Replace it": canWrite && { ...request, method: "PUT", uploadFile: name },
    "Delete it": canDelete && { ...request, method: "DELETE" },
  };
  const actions = (
    <>
      <Button
        variant="ghost"
        icon={Download}
        label="Download"
        onClick={() => download(request, name).catch(toast.error)}
      />
      <CurlButton calls={calls} />
      {children}
    </>
  );
  return (
    <ItemHeader name={path} copyLabel="Copy the path" actions={actions}>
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
