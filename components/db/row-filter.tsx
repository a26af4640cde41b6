import { parseAsBoolean, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { SearchInput, Select } from "@/components/ui/fields";
import { Toolbar } from "@/components/ui/layout";
import type { TableInfo } from "@/lib/types/db/schemas";
import { type Browse, OPERATORS, type Operator, takesValue } from "./table-sql";

const BROWSE = {
  column: parseAsString.withDefault(""),
  operator: parseAsStringLiteral(OPERATORS).withDefault("contains"),
  value: parseAsString.withDefault(""),
  sort: parseAsString.withDefault(""),
  descending: parseAsBoolean.withDefault(false),
};

type Changes = { [Field in keyof Browse]?: Browse[Field] | null };

/** The open table's filter and order, in the address. `null` clears one field, or all. */
export function useBrowse(): [Browse, (changes: Changes | null) => unknown] {
  return useQueryStates(BROWSE);
}

export function FilterBar({ table }: { table: TableInfo }): ReactNode {
  const [{ column, operator, value }, setBrowse] = useBrowse();
  return (
    <Toolbar>
      <Select
        aria-label="Column"
        value={column}
        onChange={(event) => setBrowse({ column: event.target.value })}
        className="w-36"
      >
        <option value="">Any column</option>
        {table.columns.map(({ name }) => (
          <option key={name} value={name}>
            {name}
          </option>
        ))}
      </Select>
      <Select
        aria-label="Condition"
        value={operator}
        onChange={(event) => setBrowse({ operator: event.target.value as Operator })}
        className="w-32"
      >
        {OPERATORS.map((each) => (
          <option key={each}>{each}</option>
        ))}
      </Select>
      {takesValue(operator) && (
        <SearchInput
          label="Filter rows"
          value={value}
          onChange={(value) => setBrowse({ value })}
          className="basis-40 font-mono"
        />
      )}
    </Toolbar>
  );
}
