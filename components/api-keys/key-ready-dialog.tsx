import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { CopyBlock } from "@/components/ui/copy";
import { Dialog, DialogActions, useCloseDialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import type { NewApiKey } from "@/lib/workspace/schemas";
import { McpConfig } from "./mcp-config";

export function KeyReadyDialog({ created }: { created: NewApiKey }): ReactNode {
  return (
    <Dialog wide title={`The key ${created.name} is ready`}>
      <CopyBlock label="API key" text={created.key} />
      <Notice tone="warning" icon={TriangleAlert}>
        Copy it now. The server keeps only a hash, so it cannot be shown again.
      </Notice>
      <McpConfig secret={created.key} />
      <DialogActions>
        <Button variant="primary" onClick={useCloseDialog()}>
          Done
        </Button>
      </DialogActions>
    </Dialog>
  );
}
