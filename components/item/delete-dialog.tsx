import type { ReactNode } from "react";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { Names } from "@/components/ui/names";
export const NO_WAY_BACK = "Only an earlier snapshot can undo this.";

interface Props {
  noun: string;
  name: string;
  /** What will be lost. */
  loss?: string;
  action: () => Promise<unknown>;
}

export function DeleteDialog({
  noun,
  name,
  loss = "All that it holds will be lost.",
  action,
}: Props): ReactNode {
  return (
    <ConfirmDialog
      title={`Delete this ${noun}?`}
      description={`${loss} ${NO_WAY_BACK}`}
      submit="Delete"
      done={`Deleted the ${noun}`}
      action={action}
    >
      <Names names={[name]} />
    </ConfirmDialog>
  );
}
