import { History } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions, useCloseDialog } from "@/components/ui/dialog";
import { Empty } from "@/components/ui/states";
import { Ago } from "@/components/ui/time";
import type { QueryHistory } from "./query-history";

interface Props {
  history: QueryHistory;
  onPick: (sql: string) => void;
}

export function PastQueriesDialog({ history, onPick }: Props): ReactNode {
  const close = useCloseDialog();
  return (
    <Dialog wide title="Past queries" description="Kept in this browser. Pick one to edit it.">
      {history.queries.length === 0 ? (
        <Empty icon={History} title="No queries yet" />
      ) : (
        <>
          <ul className="-mx-2">
            {history.queries.map(({ sql, at }) => (
              <li key={sql}>
                <button
                  type="button"
                  onClick={() => {
                    onPick(sql);
                    close();
                  }}
                  className="flex h-8 w-full items-center gap-4 rounded-md px-2 text-left text-xs hover:bg-hover"
                >
                  <span className="flex-1 truncate font-mono">{sql}</span>
                  <span className="shrink-0 text-muted">
                    <Ago at={at} />
                  </span>
                </button>
              </li>
            ))}
          </ul>
          <DialogActions>
            <Button onClick={history.clear}>Clear history</Button>
          </DialogActions>
        </>
      )}
    </Dialog>
  );
}
