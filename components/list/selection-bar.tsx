import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog";
import { formatCount } from "@/components/ui/format";
import { StatusBar } from "@/components/ui/layout";
import type { Ticks } from "./use-ticks";

interface Props {
  ticks: Ticks<unknown>;
  /** What deleting is called. */
  verb?: string;
  dialog: ReactNode;
}

/** Below a list while some of its rows are ticked. */
export function SelectionBar({ ticks, verb = "Delete", dialog }: Props): ReactNode {
  return (
    <StatusBar className="gap-1">
      <span className="flex-1 text-ink">{formatCount(ticks.items.length)} selected</span>
      <Button variant="ghost" onClick={ticks.clear}>
        Clear
      </Button>
      <DialogButton icon={Trash2} className="text-danger" dialog={dialog}>
        {verb} selected
      </DialogButton>
    </StatusBar>
  );
}
