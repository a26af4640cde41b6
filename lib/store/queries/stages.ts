import { sql } from "drizzle-orm";
import { query } from "@/lib/store/query";
import { lines } from "@/lib/store/schema/history";
import { branches, primitives } from "@/lib/store/schema/primitives";

const stagedLines = sql`select id from ${lines} where is_staged = 1`;

/** The heads that a large write is filling, or was when it broke off. */
export const selectStagedHeads = query<void, { id: string; branch: string | null }>(
  () => sql`
    select id, null as branch from ${primitives} where line in (${stagedLines})
    union all
    select primitive, name from ${branches} where line in (${stagedLines})`,
);

/** Asked first, since the heads are found by a scan. */
export const selectAnyStagedLine = query<void, { id: number }>(() => sql`${stagedLines} limit 1`);
