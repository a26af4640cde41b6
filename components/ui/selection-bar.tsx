import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button";
import { DialogButton } from "./dialog";
import { formatCount } from "./format";
import { StatusBar } from "./layout";

interface Props {
  count: number;
  /** What removing is called, such as "Delete". */
  verb: string;
  dialog: ReactNode;
  onClear: () => void;
}

/** Below a list while some of its rows are ticked. */
export function SelectionBar({ count, verb, dialog, onClear }: Props): ReactNode {
  return (
    <StatusBar className="gap-1 pr-2">
      <span className="flex-1 text-ink">{formatCount(count)} selected</span>
      <Button variant="ghost" onClick={onClear}>
        Clear
      </Button>
      <DialogButton icon={Trash2} className="text-danger" dialog={dialog}>
        {verb} selected
      </DialogButton>
    </StatusBar>
  );
}
