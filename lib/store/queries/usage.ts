import { sql } from "drizzle-orm";
import { filteredQuery, query } from "@/lib/store/query";
import { type UsageRow, usage } from "@/lib/store/schema/workspace";

export const addUsage = query<UsageRow>(
  (p) => sql`
    insert into ${usage} (hour, primitive, group_name, operations, errors)
    values (${p.hour}, ${p.primitive}, ${p.group_name}, ${p.operations}, ${p.errors})
    on conflict (hour, primitive) do update set
      operations = ${usage.operations} + excluded.operations,
      errors = ${usage.errors} + excluded.errors`,
);

export const selectHourlyUsage = filteredQuery<
  { since: number; group?: string; primitive?: string },
  Pick<UsageRow, "hour" | "operations" | "errors">
>(
  (p, when) => sql`
    select hour, sum(operations) as operations, sum(errors) as errors
    from ${usage} where hour >= ${p.since}
    ${when("group", sql`group_name = ${p.group}`)}
    ${when("primitive", sql`primitive = ${p.primitive}`)}
    group by hour order by hour`,
);

export const deleteOldUsage = query<{ cutoff: number }>(
  (p) => sql`
    delete from ${usage} where (hour, primitive) in (
      select hour, primitive from ${usage} where hour < ${p.cutoff} limit 1000
    )`,
);
