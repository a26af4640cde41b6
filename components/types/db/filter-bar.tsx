import type { ReactNode } from "react";
import { SearchInput, Select } from "@/components/ui/fields";
import { Toolbar } from "@/components/ui/layout";
import type { TableInfo } from "@/lib/types/db/schemas";
import { OPERATORS, type Operator, takesValue } from "./table-sql";
import { useBrowse } from "./use-browse";

export function FilterBar({ table }: { table: TableInfo }): ReactNode {
  const [{ column, operator, value }, setBrowse] = useBrowse();
  return (
    <Toolbar>
      <Select
        aria-label="Column"
        options={[["", "Any column"], ...table.columns.map(({ name }) => name)]}
        value={column}
        onChange={(column) => setBrowse({ column })}
        className="w-36"
      />
      <Select
        aria-label="Condition"
        options={OPERATORS}
        value={operator}
        onChange={(chosen) => setBrowse({ operator: chosen as Operator })}
        className="w-32"
      />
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
