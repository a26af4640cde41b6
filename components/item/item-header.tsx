import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy";
import type { CurlCalls } from "@/components/ui/curl";
import { CurlButton } from "@/components/ui/curl";
import { DialogButton } from "@/components/ui/dialog";
import { Toolbar } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";

interface Props {
  /** What the item is, such as "key". */
  noun: string;
  name: string;
  /** Those that only this type has. */
  actions?: ReactNode;
  calls?: CurlCalls;
  deleteDialog?: ReactNode;
  /** What deleting is called. */
  verb?: string;
  /** Its facts. */
  children?: ReactNode;
}

/** The top of an open item. */
export function ItemHeader(props: Props): ReactNode {
  const { noun, name, actions, calls, deleteDialog, verb = "Delete", children } = props;
  return (
    <>
      <Toolbar className="flex-nowrap gap-0 border-b-0 pr-2 pb-0">
        <h2 className="mr-1 line-clamp-3 whitespace-pre-wrap break-all font-mono font-semibold">
          {name}
        </h2>
        <CopyButton text={name} label={`Copy the ${noun}'s name`} className="mr-auto" />
        {actions}
        {calls && <CurlButton calls={calls} label={`Show the ${noun} as curl`} />}
        {deleteDialog && (
          <DialogButton
            variant="ghost"
            icon={Trash2}
            label={`${verb} ${noun}`}
            dialog={deleteDialog}
          />
        )}
      </Toolbar>
      <Toolbar className="min-h-0 pt-0">{children}</Toolbar>
    </>
  );
}

/** The top of an item that is gone, while an edit of it is unsaved. */
export function GoneHeader(props: Pick<Props, "noun" | "name" | "actions">): ReactNode {
  return (
    <ItemHeader {...props}>
      <Notice tone="warning" className="flex-1">
        This {props.noun} is gone. Your unsaved edit is still here.
      </Notice>
    </ItemHeader>
  );
}
