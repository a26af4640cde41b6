import { notifyManager, useQueryClient } from "@tanstack/react-query";
import { CloudOff } from "lucide-react";
import type { ReactNode } from "react";
import { useCallback, useSyncExternalStore } from "react";
import { isPassing } from "@/components/api/request";
import { Notice } from "@/components/ui/notice";

/** Says why reads are waiting. They try again by themselves, and the screen keeps what it has. */
export function WaitingNotice(): ReactNode {
  const cache = useQueryClient().getQueryCache();
  const reason = useSyncExternalStore(
    useCallback((notify) => cache.subscribe(notifyManager.batchCalls(notify)), [cache]),
    () =>
      cache
        .findAll({ fetchStatus: "fetching" })
        .map(({ state }) => state.fetchFailureReason)
        .find(isPassing)?.message,
    () => undefined,
  );
  if (!reason) return null;
  return (
    <Notice
      tone="warning"
      icon={CloudOff}
      className="pointer-events-none fixed inset-x-3 top-3 z-30 mx-auto w-fit max-w-lg border shadow-float"
    >
      <b className="font-semibold">Retrying.</b> {reason.replace(/; try again.*/, ".")}
    </Notice>
  );
}
