import { sql } from "drizzle-orm";
import { query } from "@/lib/store/query";
import { records } from "@/lib/store/schema/history";
import type { RecordId } from "./records";

/** Rows that name a blob, by its hash. A batch may end among one blob's rows. */
export const selectBlobRecords = query<
  { after: string; limit: number },
  RecordId & { blob_hash: string }
>(
  (p) => sql`
    select blob_hash, line, key, epoch from ${records}
    where blob_hash > ${p.after} order by blob_hash limit ${p.limit}`,
);
