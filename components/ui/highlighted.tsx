import { Fragment, type ReactNode } from "react";

interface Props {
  text: string;
  highlights?: [number, number][];
  /** For a list: only the part around the first match. */
  excerpt?: boolean;
}

const EXCERPT_CHARS = 300;
const LEAD_CHARS = 50;

/** Where an excerpt starts, so that the first match is in its first lines. */
function excerptStart(text: string, firstMatch: number): number {
  if (firstMatch <= LEAD_CHARS) return 0;
  const from = firstMatch - LEAD_CHARS / 2;
  const space = text.slice(from, firstMatch).search(/\s/);
  return space < 0 ? firstMatch : from + space + 1;
}

export function Highlighted({ text, highlights = [], excerpt }: Props): ReactNode {
  const from = excerpt ? excerptStart(text, highlights[0]?.[0] ?? 0) : 0;
  const to = excerpt ? from + EXCERPT_CHARS : text.length;
  const shown = highlights.filter(([, end]) => end <= to);
  return (
    <>
      {from > 0 && "…"}
      {shown.map(([start, end], index) => (
        <Fragment key={start}>
          {text.slice(shown[index - 1]?.[1] ?? from, start)}
          <mark className="rounded-xs bg-warning-soft font-medium text-warning">
            {text.slice(start, end)}
          </mark>
        </Fragment>
      ))}
      {text.slice(shown.at(-1)?.[1] ?? from, to)}
      {to < text.length && "…"}
    </>
  );
}
