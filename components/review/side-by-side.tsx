import { Fragment, type ReactNode, useMemo, useState } from "react";
import { twMerge } from "tailwind-merge";
import { Button } from "@/components/ui/button";
import { formatCount, plural } from "@/components/ui/format";
import { alignLines, type Line } from "./align-lines";

const ROWS_AT_ONCE = 400;
const MAX_LINE_CHARS = 2000;

interface Props {
  label: string;
  before: string;
  after: string;
}

export function SideBySide({ label, before, after }: Props): ReactNode {
  const rows = useMemo(() => alignLines(before, after), [before, after]);
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  if (before === after) return null;
  return (
    <section className="border-b">
      <table
        aria-label={label}
        className="w-full table-fixed border-collapse font-mono text-xs leading-5"
      >
        <colgroup>
          <col className="w-11 md:w-14" />
          <col />
          <col className="w-11 md:w-14" />
          <col />
        </colgroup>
        <thead className="border-b bg-canvas text-left font-sans text-muted *:*:px-4 *:*:py-1.5 *:*:font-medium">
          <tr>
            <th colSpan={2}>{label} before</th>
            <th colSpan={2} className="border-l">
              {label} after
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((row, index) => (
            <tr key={index}>
              {"skipped" in row ? (
                <td colSpan={4} className="bg-canvas px-4 py-0.5 text-center font-sans text-muted">
                  {plural(row.skipped, "unchanged line")}
                </td>
              ) : (
                <>
                  <Half line={row.left} mark={row.isSame ? undefined : "del"} />
                  <Half
                    line={row.right}
                    mark={row.isSame ? undefined : "ins"}
                    className="border-l"
                  />
                </>
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > shown && (
        <Button className="m-3" onClick={() => setShown(shown * 2)}>
          Show more ({formatCount(rows.length - shown)} left)
        </Button>
      )}
    </section>
  );
}

interface HalfProps {
  line?: Line;
  mark?: "del" | "ins";
  className?: string;
}

function Half({ line, mark, className }: HalfProps): ReactNode {
  if (!line) return <td colSpan={2} className={twMerge("bg-canvas", className)} />;
  const Mark = mark ?? Fragment;
  const tint = mark && (mark === "del" ? "bg-danger-soft" : "bg-success-soft");
  const text = line.text.replace(/\n$/, "").replace(/\r$/, mark ? "␍" : "");
  return (
    <>
      <td
        className={twMerge(
          "select-none whitespace-nowrap px-1.5 text-right align-top",
          mark ? "text-ink" : "text-muted",
          tint,
          className,
        )}
      >
        {line.number}
        <span aria-hidden className="inline-block w-2.5">
          {mark && (mark === "del" ? "−" : "+")}
        </span>
      </td>
      <td
        className={twMerge("wrap-anywhere whitespace-pre-wrap pr-2 align-top *:no-underline", tint)}
      >
        <Mark>{text.slice(0, MAX_LINE_CHARS)}</Mark>
        {text.length > MAX_LINE_CHARS && (
          <i className="font-sans"> and {plural(text.length - MAX_LINE_CHARS, "more character")}</i>
        )}
      </td>
    </>
  );
}
