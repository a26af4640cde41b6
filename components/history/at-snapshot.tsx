import { Camera, RotateCcw } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { SignedInKey } from "@/components/api/session";
import { Missing } from "@/components/item/placeholders";
import { OpenSnapshot, usePrimitive } from "@/components/primitive/context";
import { TYPES } from "@/components/primitive/types";
import { LinkButton } from "@/components/ui/button";
import { DialogButton } from "@/components/ui/dialog";
import { formatDateTime } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { Loaded, NotAllowed } from "@/components/ui/states";
import { RestoreDialog } from "./dialogs";
import { snapshotName, useSnapshots } from "./snapshots";

/** Shows a data pane as of a snapshot. The pane sees a key that can only read. */
export function AtSnapshot({ id, children }: { id: string; children: ReactNode }): ReactNode {
  const { primitive, me, can, isAccount } = usePrimitive();
  const snapshots = useSnapshots();
  const reader = useMemo(() => {
    const tools = [...TYPES[primitive.type].listTools, "vault_read" as const];
    return { ...me, tools: tools.filter((tool) => me.tools?.includes(tool) ?? true) };
  }, [me, primitive.type]);
  const backToLive = (
    <LinkButton href={`/primitives/${primitive.id}`} className="text-ink">
      Back to live
    </LinkButton>
  );
  if (primitive.type === "vault" && !isAccount) return <NotAllowed needs="an account key" />;
  return (
    <Loaded query={snapshots}>
      {({ data }) => {
        const snapshot = data.find((each) => each.id === id || each.name === id);
        if (!snapshot) return <Missing noun="snapshot" name={id} action={backToLive} />;
        const actions = (
          <div className="flex gap-2">
            {can("primitive_snapshot") && (
              <DialogButton
                icon={RotateCcw}
                className="text-ink"
                dialog={<RestoreDialog snapshot={snapshot} />}
              >
                Restore
              </DialogButton>
            )}
            {backToLive}
          </div>
        );
        return (
          <>
            <Notice
              tone="accent"
              icon={Camera}
              action={actions}
              banner
              className="flex-wrap *:[div]:first-of-type:basis-56"
            >
              <b className="font-semibold">Read-only.</b> Showing “{snapshotName(snapshot)}”, from{" "}
              {formatDateTime(snapshot.created_at)}.
            </Notice>
            <OpenSnapshot key={snapshot.id} value={snapshot.id}>
              <SignedInKey value={reader}>{children}</SignedInKey>
            </OpenSnapshot>
          </>
        );
      }}
    </Loaded>
  );
}
