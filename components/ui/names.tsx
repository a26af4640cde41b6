import type { ReactNode } from "react";
import { formatCount } from "./format";

const MAX_NAMED = 8;

/** The items that a dialog is about. */
export function Names({ names }: { names: string[] }): ReactNode {
  return (
    <ul className="rounded-lg border bg-canvas px-3 py-2 font-mono text-xs leading-5">
      {names.slice(0, MAX_NAMED).map((name) => (
        <li key={name} className="whitespace-pre-wrap break-all">
          {name}
        </li>
      ))}
      {names.length > MAX_NAMED && (
        <li className="font-sans text-muted">and {formatCount(names.length - MAX_NAMED)} more</li>
      )}
    </ul>
  );
}
