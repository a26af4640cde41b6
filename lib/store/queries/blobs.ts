import { sql } from "drizzle-orm";
import { insertInto, query } from "@/lib/store/query";
import { looseBlobs, records } from "@/lib/store/schema/history";

export interface LooseBlob {
  id: number;
  hash: string;
}

export const insertLooseBlob = insertInto(looseBlobs, "id", "keep_until", "is_going");

export const selectLooseBlobs = query<{ after: number; limit: number }, LooseBlob>(
  (p) => sql`select id, hash from ${looseBlobs} where id > ${p.after} order by id limit ${p.limit}`,
);

export const deleteLooseBlob = query<{ id: number }>(
  (p) => sql`delete from ${looseBlobs} where id = ${p.id}`,
);

export const selectRecordNaming = query<{ hash: string }, { line: number }>(
  (p) => sql`select line from ${records} where blob_hash = ${p.hash} limit 1`,
);
