import type { ReactNode } from "react";
import { SearchInput } from "@/components/ui/fields";
import { Toolbar } from "@/components/ui/layout";

interface Props {
  value: string;
  onChange: (value: string) => unknown;
  /** More filters. */
  children?: ReactNode;
}

/** The bar above a table of named things. */
export function NameSearch({ children, ...search }: Props): ReactNode {
  return (
    <Toolbar>
      <SearchInput label="Search by name" {...search} className="max-w-72" />
      {children}
    </Toolbar>
  );
}
