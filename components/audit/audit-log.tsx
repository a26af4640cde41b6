import { ScrollText } from "lucide-react";
import { parseAsInteger, parseAsString, useQueryStates } from "nuqs";
import { type ReactNode, useId, useMemo } from "react";
import { usePages } from "@/components/api/queries";
import { ListStates } from "@/components/list/list-states";
import { countOf, ListStatus } from "@/components/list/list-status";
import { Input } from "@/components/ui/fields";
import { Toolbar } from "@/components/ui/layout";
import { Empty } from "@/components/ui/states";
import { TimeRangeButton } from "@/components/ui/time-range";
import { useSettled } from "@/components/ui/url-state";
import type { AuditEntry } from "@/lib/workspace/schemas";
import { AuditTable } from "./audit-table";

const FILTERS = {
  action: parseAsString,
  actor: parseAsString,
  group: parseAsString,
  target: parseAsString,
  since: parseAsInteger,
  until: parseAsInteger,
};

const TEXT_FILTERS = [
  { name: "action", label: "Action", valueIn: (entry) => entry.action },
  { name: "actor", label: "Actor", valueIn: (entry) => entry.actor.name },
  { name: "group", label: "Group", valueIn: (entry) => entry.group },
  { name: "target", label: "Key or path", valueIn: (entry) => entry.targets[0] },
] as const satisfies { name: string; label: string; valueIn: (entry: AuditEntry) => unknown }[];

interface Props {
  path: string;
  ofOnePrimitive?: boolean;
}

export function AuditLog({ path, ofOnePrimitive }: Props): ReactNode {
  const [filters, setFilters] = useQueryStates(FILTERS);
  // The filters match whole values, so there is nothing to find until the typing stops.
  const query = useSettled(filters);
  const list = usePages<AuditEntry>({ path, query });

  const isFiltered = Object.values(query).some((value) => value !== null);
  return (
    <>
      <Toolbar>
        {TEXT_FILTERS.filter(({ name }) => name !== "group" || !ofOnePrimitive).map((filter) => (
          <TextFilter
            key={filter.name}
            label={filter.label}
            value={filters[filter.name] ?? ""}
            onChange={(value) => setFilters({ [filter.name]: value || null })}
            entries={list.pages[0]?.data}
            valueIn={filter.valueIn}
          />
        ))}
        <TimeRangeButton range={filters} onChange={setFilters} />
      </Toolbar>
      <ListStates
        list={list}
        onClearFilters={isFiltered && (() => setFilters(null))}
        empty={
          <Empty icon={ScrollText} title="Nothing recorded yet">
            Every change, export, secret read and refusal is listed here. Values never are.
          </Empty>
        }
      >
        <AuditTable list={list} ofOnePrimitive={ofOnePrimitive} />
      </ListStates>
      <ListStatus
        count={countOf(list, "entry", "entries")}
        calls={{ "List these entries": { path, query } }}
      />
    </>
  );
}

interface TextFilterProps {
  label: string;
  value: string;
  onChange: (value: string) => unknown;
  /** The latest entries, whose values are offered as suggestions. */
  entries?: AuditEntry[];
  valueIn: (entry: AuditEntry) => string | null | undefined;
}

function TextFilter({ label, value, onChange, entries, valueIn }: TextFilterProps): ReactNode {
  const id = useId();
  const suggestions = useMemo(() => [...new Set(entries?.map(valueIn))].sort(), [entries, valueIn]);
  return (
    <>
      <Input
        aria-label={label}
        placeholder={label}
        list={id}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        className="max-w-44 flex-1 basis-32"
      />
      <datalist id={id}>
        {suggestions.map((text) => text && <option key={text} value={text} />)}
      </datalist>
    </>
  );
}
