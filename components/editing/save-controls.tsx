import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { shortcutLabel } from "@/components/ui/shortcut";
import { useHasDraft } from "./drafts";
import type { SaveState } from "./use-editor";

export function SaveControls({ editor }: { editor: SaveState }): ReactNode {
  return (
    <>
      {editor.isDirty && (
        <>
          <Badge tone="warning">Unsaved</Badge>
          <Button variant="ghost" onClick={editor.discard}>
            Discard
          </Button>
        </>
      )}
      <Button
        variant={editor.isDirty ? "primary" : "plain"}
        title={shortcutLabel("s")}
        busy={editor.isSaving}
        onClick={editor.save}
      >
        Save
      </Button>
    </>
  );
}

/** Marks the row of an item with an unsaved edit. `id` is the path of its request. */
export function UnsavedDot({ id }: { id: string }): ReactNode {
  if (!useHasDraft(id)) return null;
  return (
    <span role="img" aria-label="unsaved" className="size-1.5 shrink-0 rounded-full bg-warning" />
  );
}
