import { sql } from "drizzle-orm";
import { insertInto, query } from "@/lib/store/query";
import { blobPlace, looseBlobs, records } from "@/lib/store/schema/history";

export type LooseBlob = typeof looseBlobs.$inferSelect;

export const insertLooseBlob = insertInto(looseBlobs, "id", "keep_until", "is_going");

export const insertKeptBlob = insertInto(looseBlobs, "id", "is_going");

export const selectDueBlobs = query<{ now: number; limit: number; skip: number }, LooseBlob>(
  (p) => sql`select * from ${looseBlobs} where keep_until <= ${p.now}
    order by keep_until, id limit ${p.limit} offset ${p.skip}`,
);

export const updateKeepUntil = query<{ id: number; keep_until: number }>(
  (p) => sql`update ${looseBlobs} set keep_until = ${p.keep_until} where id = ${p.id}`,
);

/** Changes nothing if a record names the blob, or if it has another entry. */
export const markBlobGoing = query<{ id: number; hash: string }>(
  (p) => sql`update ${looseBlobs} set is_going = 1 where id = ${p.id}
    and not exists (select 1 from ${records} where blob_hash = ${p.hash})
    and not exists (select 1 from ${looseBlobs} where hash = ${p.hash} and id <> ${p.id})`,
);

export const selectGoingBlob = query<{ hash: string }, { id: number }>(
  (p) => sql`select id from ${looseBlobs} where hash = ${p.hash} and is_going = 1`,
);

export const deleteLooseBlob = query<{ id: number }>(
  (p) => sql`delete from ${looseBlobs} where id = ${p.id}`,
);

export const selectBlobPlace = query<void, typeof blobPlace.$inferSelect>(
  () => sql`select * from ${blobPlace}`,
);

export const insertBlobPlace = insertInto(blobPlace);

export const markBlobPlace = query(() => sql`update ${blobPlace} set is_marked = 1`);

export const selectRecordNaming = query<{ hash: string }, { line: number }>(
  (p) => sql`select line from ${records} where blob_hash = ${p.hash} limit 1`,
);
