import { EyeOff, GitMerge } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { formatJson } from "@/components/editing/json-text";
import { usePrimitive } from "@/components/primitive/context";
import { Scroller, Toolbar } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Empty } from "@/components/ui/states";
import { parseJson, type RawJson, stringifyJson } from "@/lib/core/json";
import type { PrimitiveType } from "@/lib/core/tools";
import { ChangeBadge } from "./change-badge";
import { ContentChange } from "./content-change";
import type { Change, Sides } from "./differences";
import { SideBySide } from "./side-by-side";
import { TableChange } from "./table-change";

const USERS_JSON = new Set(["value", "body", "metadata"]);
/** They differ in every change, or are the key itself. */
const NOISE = [
  "key",
  "path",
  "id",
  "queue",
  "version",
  "created_at",
  "updated_at",
  "etag",
  "sha256",
];
/** The field that holds what a user stored, and what to call it. */
const MAIN_FIELD: Partial<Record<PrimitiveType, [field: string, label: string]>> = {
  kv: ["value", "Value"],
  memory: ["text", "Text"],
  queue: ["body", "Body"],
};

function split(side: RawJson, mainField = ""): { main: string; details: string } {
  const item = parseJson(side.text, USERS_JSON) as Record<string, unknown> | null;
  if (!item) return { main: "", details: "" };
  const { [mainField]: main = "", ...rest } = item;
  const details = Object.entries(rest)
    .filter(([name]) => !NOISE.includes(name))
    .map(([name, value]) => [
      name,
      name.endsWith("_at") && value ? new Date(value as number).toISOString() : value,
    ]);
  return {
    main: typeof main === "string" ? main : formatJson(stringifyJson(main)),
    details: formatJson(stringifyJson(Object.fromEntries(details))),
  };
}

function ItemChange({ change, sides }: { change: Change; sides: Sides }): ReactNode {
  const { type } = usePrimitive().primitive;
  const [field, label] = MAIN_FIELD[type] ?? [];
  const before = useMemo(() => split(change.before, field), [change.before, field]);
  const after = useMemo(() => split(change.after, field), [change.after, field]);
  return (
    <>
      {label ? (
        <SideBySide label={label} before={before.main} after={after.main} />
      ) : (
        <ContentChange change={change} sides={sides} />
      )}
      <SideBySide label="Details" before={before.details} after={after.details} />
    </>
  );
}

interface Props {
  change: Change;
  sides: Sides;
  /** The source's name, if it has changed this item too. */
  conflictsWith?: string;
}

export function ChangeDetail({ change, sides, conflictsWith }: Props): ReactNode {
  const { type } = usePrimitive().primitive;
  return (
    <>
      <Toolbar className="flex-nowrap">
        <ChangeBadge change={change.change} />
        <h2 className="wrap-anywhere min-w-0 font-mono font-semibold">{change.key}</h2>
      </Toolbar>
      {conflictsWith && (
        <Notice banner tone="warning" icon={GitMerge}>
          <b className="font-semibold">Conflict.</b> {conflictsWith} has changed this too, in
          another way.
        </Notice>
      )}
      <Scroller className="flex flex-col">
        {type === "db" ? (
          <TableChange change={change} />
        ) : type === "vault" ? (
          <Empty icon={EyeOff} title="A secret's value is never compared" />
        ) : (
          <ItemChange change={change} sides={sides} />
        )}
      </Scroller>
    </>
  );
}
