import { CircleCheck, Download } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { saveFile } from "@/components/api/transfer";
import { Button } from "@/components/ui/button";
import { useDialog } from "@/components/ui/dialog";
import { formatCount, plural } from "@/components/ui/format";
import { StatusBar } from "@/components/ui/layout";
import { Empty } from "@/components/ui/states";
import type { Result } from "./cells";
import { toCsv } from "./csv";
import { Grid } from "./grid";
import { RowDialog } from "./row-dialogs";

/** Browsers cap the height of what scrolls. */
const MAX_SHOWN_ROWS = 500_000;

export interface Answer {
  /** Of the last statement that returns rows. */
  result: Result | undefined;
  changes: number;
  ms: number;
}

export function QueryResult({ answer: { result, changes, ms } }: { answer: Answer }): ReactNode {
  const [dialog, showDialog] = useDialog();
  const items = useMemo(() => result?.rows.slice(0, MAX_SHOWN_ROWS) ?? [], [result]);
  const facts = [
    result && plural(result.rows.length, "row"),
    result && result.rows.length > items.length && `the first ${formatCount(items.length)} shown`,
    (changes > 0 || !result) && `${plural(changes, "row")} changed`,
    `${formatCount(Math.round(ms))} ms`,
  ];
  return (
    <>
      {result ? (
        <Grid
          label="Result"
          columns={result.columns}
          rows={{ items }}
          onOpen={(index) =>
            showDialog(<RowDialog columns={result.columns} row={items[index] ?? []} />)
          }
        />
      ) : (
        <Empty icon={CircleCheck} title="Done" />
      )}
      <StatusBar>
        <span role="status" className="flex-1">
          {facts.filter(Boolean).join(" · ")}
        </span>
        {result && (
          <Button
            variant="ghost"
            icon={Download}
            onClick={() => saveFile(toCsv(result), "result.csv")}
          >
            Download CSV
          </Button>
        )}
      </StatusBar>
      {dialog}
    </>
  );
}
