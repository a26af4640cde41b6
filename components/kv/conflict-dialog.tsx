import { Ghost } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Empty } from "@/components/ui/states";
import type { KvEntry } from "@/lib/types/kv/schemas";
import { type Content, contentOf } from "./content";
import type { KeyEditor } from "./use-key-editor";
import { ValueView } from "./value-view";

interface Props {
  theirs: KvEntry | null;
  mine: Content;
  editor: KeyEditor;
}

export function ConflictDialog({ theirs, mine, editor }: Props): ReactNode {
  const stored = useMemo(() => theirs && contentOf(theirs), [theirs]);
  return (
    <Dialog
      wide
      title="This key changed while you were editing"
      description="Nothing has been saved. Choose the value to keep; the other will be lost."
    >
      <div className="grid grid-cols-1 gap-3 md:grid-cols-2">
        <Side title={theirs ? `Stored now, at version ${theirs.version}` : "Stored now"}>
          {stored === null ? (
            <Empty icon={Ghost} title="Deleted or expired" />
          ) : (
            <ValueView label="Stored value" content={stored} />
          )}
        </Side>
        <Side title="Yours">
          <ValueView label="Your value" content={mine} />
        </Side>
      </div>
      <DialogActions>
        <Button onClick={editor.closeConflict}>Keep editing</Button>
        <Button onClick={editor.discard}>Discard mine</Button>
        <Button variant="primary" busy={editor.isSaving} onClick={editor.overwrite}>
          Save mine
        </Button>
      </DialogActions>
    </Dialog>
  );
}

function Side({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex h-56 flex-col overflow-hidden rounded-lg border bg-surface md:h-80">
      <h3 className="border-b bg-canvas px-4 py-2 font-medium">{title}</h3>
      {children}
    </div>
  );
}
