import { Ghost } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { CloseDialog, Dialog, DialogActions } from "@/components/ui/dialog";
import { Empty } from "@/components/ui/states";
import type { ItemEditor, Versioned } from "./use-editor";

interface Props<Entry, Content> {
  /** What the item is, such as "key". */
  noun: string;
  editor: ItemEditor<Entry, Content>;
  stored: (entry: Entry) => ReactNode;
  mine: ReactNode;
}

/** Shown while the editor has a conflict. */
export function ConflictDialog<Entry extends Versioned, Content>(
  props: Props<Entry, Content>,
): ReactNode {
  const { noun, editor, stored, mine } = props;
  if (!editor.conflict) return null;
  const { theirs } = editor.conflict;
  return (
    <CloseDialog value={editor.closeConflict}>
      <Dialog
        wide
        title={`This ${noun} changed while you were editing`}
        description="Nothing has been saved. Choose the one to keep; the other will be lost."
      >
        <div className="grid grid-cols-1 gap-3 md:grid-cols-2">
          <Side title={theirs ? `Stored now, at version ${theirs.version}` : "Stored now"}>
            {theirs ? stored(theirs) : <Empty icon={Ghost} title="Deleted or expired" />}
          </Side>
          <Side title="Yours">{mine}</Side>
        </div>
        <DialogActions>
          <Button onClick={editor.closeConflict}>Keep editing</Button>
          <Button onClick={editor.discard}>Discard mine</Button>
          <Button variant="primary" busy={editor.isSaving} onClick={editor.overwrite}>
            Save mine
          </Button>
        </DialogActions>
      </Dialog>
    </CloseDialog>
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
