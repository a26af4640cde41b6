import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { useApi, useRefresh } from "@/components/api/queries";
import { api } from "@/components/api/request";
import { primitiveRequest, usePrimitive } from "@/components/primitive/context";
import { DialogButton } from "@/components/ui/dialog";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { formatDateTime } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { Ago } from "@/components/ui/time";
import { toast } from "@/components/ui/toast";
import type { PrimitiveInfo } from "@/lib/primitives/schemas";
import type { UndoPoint } from "@/lib/primitives/time-travel/schemas";

function undo({ id }: PrimitiveInfo): Promise<unknown> {
  return api(primitiveRequest(id, "/restore/undo", { method: "POST" }));
}

/** Returns a function that says what was done, with a button that undoes it. */
export function useUndoToast(primitive: PrimitiveInfo): (message: string) => void {
  const refresh = useRefresh();
  function run(): void {
    undo(primitive)
      .then(() => toast("Undone"), toast.error)
      .finally(refresh);
  }
  return (message) => toast(message, { label: "Undo", run });
}

/** Shown for as long as the last restore, promote, merge or undo can be undone. */
export function UndoNotice({ className }: { className?: string }): ReactNode {
  const { primitive, request } = usePrimitive();
  const point = useApi<{ data: UndoPoint | null }>(request("/restore/undo")).data?.data;
  if (!point?.allowed) return null;
  const what = point.action.split(".").at(-1);
  const dialog = (
    <ConfirmDialog
      title={`Undo the last ${what}?`}
      description={`${primitive.name} goes back to ${formatDateTime(point.created_at)}, just before it. Later writes are lost from the live data, unless you undo again.`}
      submit="Undo"
      done="Undone"
      action={() => undo(primitive)}
    />
  );
  return (
    <Notice
      icon={Undo2}
      className={className}
      action={
        <DialogButton className="text-ink" dialog={dialog}>
          Undo {what}
        </DialogButton>
      }
    >
      The last {what} was <Ago at={point.created_at} />. It can be undone until{" "}
      {formatDateTime(point.expires_at)}.
    </Notice>
  );
}
