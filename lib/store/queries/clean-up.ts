// The statements of folds and sweeps.
import { type SQL, sql } from "drizzle-orm";
import { type Placeholders, pointQuery, query } from "@/lib/store/query";
import { records } from "@/lib/store/schema/history";
import type { RecordId } from "./records";

/** What clean-up needs to know of a row. */
export interface Mark {
  key: string;
  epoch: number;
  isTombstone: boolean;
  bytes: number;
}

type MarkColumns = [key: string, epoch: number, isTombstone: number, bytes: number];

/** From one key to another, both included. */
type Between = { line: number; first: string; last: string };

const markColumns = sql`
  key, epoch, case when meta is null then 1 else 0 end,
  coalesce(octet_length(text), octet_length(bytes), 0)`;

function markOf([key, epoch, isTombstone, bytes]: MarkColumns): Mark {
  return { key, epoch, isTombstone: isTombstone === 1, bytes };
}

function isBetween(p: Placeholders<Between>): SQL {
  return sql`line = ${p.line} and key >= ${p.first} and key <= ${p.last}`;
}

/** The row of the same key and line that comes just before this one. */
export const selectPreviousMark = pointQuery<RecordId, Mark>(
  (p) => sql`
    select ${markColumns} from ${records}
    where line = ${p.line} and key = ${p.key} and epoch < ${p.epoch}
    order by epoch desc limit 1`,
  markOf,
);

/** A line's rows that come after a given one, by key. */
export const selectMarksByKey = query<RecordId & { limit: number }, Mark>(
  (p) => sql`
    select ${markColumns} from ${records}
    where line = ${p.line} and (key, epoch) > (${p.key}, ${p.epoch})
    order by key, epoch limit ${p.limit}`,
  markOf,
);

/** A line's rows that come after a given one, by epoch. Epoch 0 is not in this index. */
export const selectMarksByEpoch = query<RecordId & { upTo: number; limit: number }, Mark>(
  (p) => sql`
    select ${markColumns} from ${records}
    where line = ${p.line} and (epoch, key) > (${p.epoch}, ${p.key}) and epoch <= ${p.upTo}
      and epoch > 0
    order by epoch, key limit ${p.limit}`,
  markOf,
);

/** Copies each key's newest row at an epoch to epoch 0 of another line, unless a row is there. */
export const copyRecordsBetween = query<
  Between & { epoch: number; into: number; tombstones: number }
>(
  (p) => sql`
    insert into ${records} (line, key, epoch, meta, text, bytes, blob_hash)
    select ${p.into}, key, 0, meta, text, bytes, blob_hash from ${records} as seen
    where ${isBetween(p)} and (meta is not null or ${p.tombstones} = 1) and epoch = (
      select max(epoch) from ${records}
      where line = seen.line and key = seen.key and epoch <= ${p.epoch}
    )
    on conflict do nothing`,
);

/** Like the next one, it spares rows that name a blob, which only `dropRows` may take. */
export const deletePlainRecord = query<RecordId>(
  (p) => sql`
    delete from ${records}
    where line = ${p.line} and key = ${p.key} and epoch = ${p.epoch} and blob_hash is null`,
);

/** Of the last key, only the rows up to an epoch. */
export const deletePlainRecordsBetween = query<Between & { epoch: number }>(
  (p) => sql`
    delete from ${records}
    where ${isBetween(p)} and (key < ${p.last} or epoch <= ${p.epoch}) and blob_hash is null`,
);
