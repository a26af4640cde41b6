import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { CopyBlock } from "@/components/ui/copy";
import { Card, PageBody } from "@/components/ui/layout";
import type { TableInfo } from "@/lib/types/db/schemas";

const LIST = "grid gap-2 font-mono text-xs";
const LINE = "wrap-anywhere flex min-h-5 flex-wrap items-center gap-2";

export function TableSchema({ table }: { table: TableInfo }): ReactNode {
  const { columns, indexes, foreign_keys, sql } = table;
  const parentOf = (name: string): string | undefined =>
    foreign_keys.find((key) => key.columns.includes(name))?.table;
  return (
    <PageBody>
      <Card title="Columns">
        <ul className={LIST}>
          {columns.map((column) => (
            <li key={column.name} className={LINE}>
              {column.name} <span className="mr-auto text-muted">{column.type}</span>
              {column.primary_key > 0 && <Badge tone="accent">primary key</Badge>}
              {parentOf(column.name) && <Badge>refers to {parentOf(column.name)}</Badge>}
              {column.not_null && <Badge>not null</Badge>}
              {column.generated && <Badge>generated</Badge>}
              {column.default !== null && <Badge>default {column.default}</Badge>}
            </li>
          ))}
        </ul>
      </Card>
      {indexes.length > 0 && (
        <Card title="Indexes">
          <ul className={LIST}>
            {indexes.map((index) => (
              <li key={index.name} className={LINE}>
                {index.name}
                <span className="mr-auto text-muted">
                  {index.columns.map((name) => name ?? "(expression)").join(", ")}
                </span>
                {index.unique && <Badge>unique</Badge>}
                {index.partial && <Badge>partial</Badge>}
              </li>
            ))}
          </ul>
        </Card>
      )}
      <CopyBlock label="Definition" text={sql} />
    </PageBody>
  );
}
