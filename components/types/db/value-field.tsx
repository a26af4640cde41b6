import { type ReactNode, useState } from "react";
import { Editor } from "@/components/editing/editor";
import { EDITOR_FIELD, Select, Textarea } from "@/components/ui/fields";
import { base64Of, type Cell, hexOf, isNumber, isNumberText } from "./cells";

const KINDS = {
  default: "Default",
  null: "NULL",
  text: "Text",
  number: "Number",
  blob: "BLOB (hex)",
};
const LONG_CHARS = 2000;

/** A value as it is typed. */
export interface Entry {
  kind: keyof typeof KINDS;
  text: string;
}

export function entryOf(cell: Cell): Entry {
  if (cell === null) return { kind: "null", text: "" };
  if (typeof cell === "string") return { kind: "text", text: cell };
  return isNumber(cell)
    ? { kind: "number", text: cell.number }
    : { kind: "blob", text: hexOf(cell.base64) };
}

/** Throws if the text is not of its kind. */
export function cellOf(name: string, { kind, text }: Entry): Cell {
  if (kind === "text") return text;
  if (kind === "number") {
    if (!isNumberText(text.trim()))
      throw new Error(`${name} must be a number, such as 42 or -0.5.`);
    return { number: text.trim() };
  }
  if (kind !== "blob") return null;
  const hex = text.replace(/\s/g, "");
  if (hex.length % 2 || /[^\da-f]/i.test(hex))
    throw new Error(`${name} must be pairs of hex digits.`);
  return { base64: base64Of(hex) };
}

/** The kind that typing into an empty field starts, by SQLite's rules for a declared type. */
function usualKind(type: string): Entry["kind"] {
  if (/INT|REAL|FLOA|DOUB|NUM|DEC|BOOL/i.test(type)) return "number";
  return /BLOB/i.test(type) ? "blob" : "text";
}

interface Props {
  name: string;
  /** The column's declared type. */
  type?: string;
  entry: Entry;
  /** Offers to leave the column out, as a new row can. */
  hasDefault?: boolean;
  /** Without it, the field is read-only. */
  onChange?: (entry: Entry) => void;
}

export function ValueField({ name, type = "", entry, hasDefault, onChange }: Props): ReactNode {
  const { kind, text } = entry;
  const isAbsent = kind === "null" || kind === "default";
  // A text area turns CRLF into LF, and is slow with long text.
  const [needsEditor] = useState(text.length > LONG_CHARS || text.includes("\r"));
  const setText =
    onChange && ((text: string) => onChange({ kind: isAbsent ? usualKind(type) : kind, text }));
  const shown = isAbsent ? "" : text;
  return (
    <div className="grid items-start gap-x-3 gap-y-1.5 md:grid-cols-[9rem_1fr_8rem]">
      <p className="wrap-anywhere font-medium font-mono text-xs md:pt-2">
        {name} <span className="font-normal text-muted">{type}</span>
      </p>
      {needsEditor ? (
        <Editor label={name} value={shown} onChange={setText} className={EDITOR_FIELD} />
      ) : (
        <Textarea
          aria-label={name}
          rows={1}
          value={shown}
          placeholder={isAbsent ? KINDS[kind] : undefined}
          readOnly={!setText}
          onChange={(event) => setText?.(event.target.value)}
          className="field-sizing-content max-h-48 min-h-8 resize-none font-mono text-xs leading-4.5"
        />
      )}
      <Select
        aria-label={`Type of ${name}`}
        value={kind}
        disabled={!onChange}
        options={Object.entries(KINDS).filter(([value]) => hasDefault || value !== "default")}
        onChange={(chosen) => onChange?.({ kind: chosen as Entry["kind"], text })}
      />
    </div>
  );
}
