import { ListFilter } from "lucide-react";
import type { ReactNode } from "react";
import { toRawJson } from "@/components/editing/json-text";
import { FilterChip } from "@/components/list/filter-chip";
import { DialogButton } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/fields";
import { FormDialog, type FormValues } from "@/components/ui/form-dialog";
import { Toolbar } from "@/components/ui/layout";
import { TimeRangeButton } from "@/components/ui/time-range";
import type { Search } from "./use-search";

const CHIPS = ["thread", "tags", "metadata"] as const;

export function FilterBar({ search }: { search: Search }): ReactNode {
  const { values, set } = search;
  return (
    <Toolbar className="pt-0 min-h-0">
      <DialogButton
        icon={ListFilter}
        className="font-normal"
        dialog={<FilterDialog search={search} />}
      >
        Filter
      </DialogButton>
      <TimeRangeButton range={values} onChange={set} />
      {CHIPS.map((name) => (
        <FilterChip
          key={name}
          name={name}
          value={values[name]}
          onRemove={() => set({ [name]: null })}
        />
      ))}
    </Toolbar>
  );
}

function FilterDialog({ search: { values, set } }: { search: Search }): ReactNode {
  async function apply({ thread, tags, metadata }: FormValues): Promise<void> {
    await set({
      thread: thread ?? null,
      tags: tags ?? null,
      metadata: metadata ? toRawJson(metadata).text : null,
    });
  }
  return (
    <FormDialog
      title="Filter memories"
      description="A memory must meet every field that you fill in."
      submit="Apply"
      action={apply}
    >
      <Field label="Thread">
        <Input name="thread" defaultValue={values.thread ?? ""} />
      </Field>
      <Field label="Tags" hint="With commas between them.">
        <Input name="tags" defaultValue={values.tags ?? ""} />
      </Field>
      <Field label="Metadata" hint="A JSON object of the fields to match.">
        <Input
          name="metadata"
          defaultValue={values.metadata ?? ""}
          placeholder='{"user": 42}'
          className="font-mono"
        />
      </Field>
    </FormDialog>
  );
}
