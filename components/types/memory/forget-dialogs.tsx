import type { ReactNode } from "react";
import { api } from "@/components/api/request";
import { NO_WAY_BACK } from "@/components/item/delete-dialog";
import { usePrimitive } from "@/components/primitive/context";
import { ConfirmDialog } from "@/components/ui/form-dialog";
import { plural } from "@/components/ui/format";
import { Highlighted } from "@/components/ui/highlighted";
import { toast } from "@/components/ui/toast";
import { stringifyJson } from "@/lib/core/json";
import { MAX_BATCH_ITEMS } from "@/lib/core/limits";
import type { Memory } from "@/lib/types/memory/schemas";

const BOX = "wrap-anywhere grid gap-1 rounded-lg border bg-canvas px-3 py-2";
const SHOWN = 5;

/** Sends each body to `forget`, and says how many memories went. */
function useForget(onDone: () => unknown): (bodies: object[]) => Promise<void> {
  const { request } = usePrimitive();
  return async (bodies) => {
    let total = 0;
    for (const body of bodies) {
      total += (await api<{ deleted: number }>(request("/forget", { method: "POST", body })))
        .deleted;
    }
    toast(`Forgot ${plural(total, "memory", "memories")}`);
    onDone();
  };
}

export function ForgetDialog(props: { memories: Memory[]; onDone: () => unknown }): ReactNode {
  const { memories } = props;
  const forget = useForget(props.onDone);
  const batches = Array.from({ length: Math.ceil(memories.length / MAX_BATCH_ITEMS) }, (_, at) => ({
    ids: memories.slice(at * MAX_BATCH_ITEMS, (at + 1) * MAX_BATCH_ITEMS).map(({ id }) => id),
  }));
  return (
    <ConfirmDialog
      title={`Forget ${plural(memories.length, "memory", "memories")}?`}
      description={NO_WAY_BACK}
      submit="Forget"
      action={() => forget(batches)}
    >
      <ul className={BOX}>
        {memories.slice(0, SHOWN).map(({ id, text }) => (
          <li key={id} dir="auto" className="line-clamp-2">
            <Highlighted text={text} excerpt />
          </li>
        ))}
        {memories.length > SHOWN && (
          <li className="text-muted">and {memories.length - SHOWN} more</li>
        )}
      </ul>
    </ConfirmDialog>
  );
}

export function ForgetFilteredDialog(props: { filter: object; onDone: () => unknown }): ReactNode {
  const { filter } = props;
  const forget = useForget(props.onDone);
  return (
    <ConfirmDialog
      title="Forget every memory that meets the filter?"
      description={`That includes any that the list has not loaded. ${NO_WAY_BACK}`}
      submit="Forget all"
      action={() => forget([{ filter }])}
    >
      <code className={`${BOX} text-xs`}>{stringifyJson(filter)}</code>
    </ConfirmDialog>
  );
}
