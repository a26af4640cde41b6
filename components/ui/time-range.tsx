import { CalendarRange } from "lucide-react";
import type { ReactNode } from "react";
import { MINUTE_MS } from "@/lib/core/limits";
import { DialogButton } from "./dialog";
import { Field, Input } from "./fields";
import { FormDialog } from "./form-dialog";

const SHORT = new Intl.DateTimeFormat(undefined, { dateStyle: "short", timeStyle: "short" });

interface Range {
  since: number | null;
  until: number | null;
}

/** A moment as a `datetime-local` control spells it, in the browser's time zone. */
function localText(at: number | null): string | undefined {
  if (at === null) return undefined;
  return new Date(at - new Date(at).getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);
}

function momentOf(text: string | undefined): number | null {
  return text === undefined ? null : new Date(text).getTime();
}

function describe({ since, until }: Range): string {
  if (since !== null && until !== null) return `${SHORT.format(since)} to ${SHORT.format(until)}`;
  if (since !== null) return `Since ${SHORT.format(since)}`;
  return until === null ? "Any time" : `Until ${SHORT.format(until)}`;
}

interface Props {
  range: Range;
  onChange: (range: Range) => Promise<unknown>;
}

export function TimeRangeButton({ range, onChange }: Props): ReactNode {
  const dialog = (
    <FormDialog
      title="Time range"
      description="In your own time zone. Leave an end blank to keep it open."
      submit="Apply"
      action={({ since, until }) => onChange({ since: momentOf(since), until: momentOf(until) })}
    >
      <Field label="Since">
        <Input name="since" type="datetime-local" defaultValue={localText(range.since)} />
      </Field>
      <Field label="Until">
        <Input name="until" type="datetime-local" defaultValue={localText(range.until)} />
      </Field>
    </FormDialog>
  );
  return (
    <DialogButton icon={CalendarRange} dialog={dialog} className="font-normal">
      {describe(range)}
    </DialogButton>
  );
}
