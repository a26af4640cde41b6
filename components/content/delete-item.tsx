import { Trash2 } from "lucide-react";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import type { MenuItem } from "@/components/ui/menu";
import { Names } from "@/components/ui/names";

/** The menu's item that deletes a file, an object or a folder, after asking. */
export function deleteItem(noun: string, path: string, action: () => Promise<unknown>): MenuItem {
  return {
    label: `Delete ${noun}`,
    icon: Trash2,
    danger: true,
    dialog: (
      <ConfirmDialog
        title={`Delete this ${noun}?`}
        description="All that it holds will be lost. Only an earlier snapshot can bring it back."
        submit="Delete"
        done={`Deleted the ${noun}`}
        action={action}
      >
        <Names names={[path]} />
      </ConfirmDialog>
    ),
  };
}
