import { sql } from "drizzle-orm";
import { query } from "@/lib/store/query";
import { lines, looseBlobs } from "@/lib/store/schema/history";

/** What clean-up has yet to look at. */
export const selectBacklog = query<void, { lines: number; blobs: number }>(
  () => sql`
    select (select count(*) from ${lines} where chores > 0) as lines,
      (select count(*) from ${looseBlobs}) as blobs`,
);
