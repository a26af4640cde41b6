import { type Placeholder, type SQL, sql } from "drizzle-orm";
import { type PointQuery, pointQuery, type Query, query } from "@/lib/store/query";
import { records } from "@/lib/store/schema/history";

export type Body = string | Buffer | null;

/** `meta` is null in a tombstone. */
export interface RecordValue {
  meta: string | null;
  body: Body;
}

export interface RecordVersion extends RecordValue {
  key: string;
  epoch: number;
  /** The body was too large to come with a scan. */
  isBodyLeftOut: boolean;
}

export interface RecordId {
  line: number;
  key: string;
  epoch: number;
}

export interface Columns {
  meta: string | null;
  text: string | null;
  bytes: Buffer | null;
  blob_hash: string | null;
}

/** A delete that gives each row's blob hash. */
export type RecordRemoval = Query<RecordId, string | null>;

/** Lines that one lookup statement covers. */
export const LINES_PER_LOOKUP = 10;
/** Keeps a scan's batch within a few MiB, whatever the values are. */
const MAX_SCANNED_BODY_BYTES = 8192;

const raw = (value: number): SQL => sql.raw(String(value));
const isExactly = sql`
  line = ${sql.placeholder("line")} and key = ${sql.placeholder("key")}
  and epoch = ${sql.placeholder("epoch")}`;
const isAbove = sql`
  line = ${sql.placeholder("line")} and key = ${sql.placeholder("key")}
  and epoch > ${sql.placeholder("epoch")}`;

/** Takes a key, then each point's line and epoch, nearest first. It stops at the first row. */
function lookUp(depth: number, columns: SQL): PointQuery<(string | number)[], RecordValue> {
  const at = (index: number): Placeholder => sql.placeholder(String(index));
  const steps = Array.from(
    { length: depth },
    (_, step) => sql`
      select ${columns} from ${records}
      where line = ${at(2 * step + 1)} and key = ${at(0)} and epoch <= ${at(2 * step + 2)}
      order by epoch desc limit 1`,
  );
  const chained = steps.map((step) => sql`select * from (${step}) as step`);
  return pointQuery(
    () => (depth === 1 ? (steps[0] as SQL) : sql`${sql.join(chained, sql` union all `)} limit 1`),
    ([meta, text, bytes]: [string | null, string?, Buffer?]) => ({
      meta,
      body: text ?? bytes ?? null,
    }),
  );
}

/** Indexed by the number of lines, less one. */
export const lookUps = Array.from({ length: LINES_PER_LOOKUP }, (_, index) => ({
  whole: lookUp(index + 1, sql`meta, text, bytes`),
  meta: lookUp(index + 1, sql`meta`),
}));

interface Scan {
  line: number;
  start: string;
  end: string;
  limit: number;
}

function inRange(direction: SQL): SQL {
  return sql`
    from ${records}
    where line = ${sql.placeholder("line")}
      and key >= ${sql.placeholder("start")} and key < ${sql.placeholder("end")}
    order by key ${direction}, epoch ${direction} limit ${sql.placeholder("limit")}`;
}

function scan(direction: SQL, withBodies: boolean): Query<Scan, RecordVersion> {
  const size = sql`coalesce(octet_length(text), octet_length(bytes), 0)`;
  const isSmall = sql`${size} <= ${raw(MAX_SCANNED_BODY_BYTES)}`;
  const bodies = sql`, case when ${isSmall} then text end, case when ${isSmall} then bytes end, ${size}`;
  return query(
    () => sql`select key, epoch, meta ${withBodies ? bodies : sql``} ${inRange(direction)}`,
    ([key, epoch, meta, text, bytes, size = 0]: [
      string,
      number,
      string,
      string?,
      Buffer?,
      number?,
    ]) => ({
      key,
      epoch,
      meta,
      body: text ?? bytes ?? null,
      isBodyLeftOut: size > MAX_SCANNED_BODY_BYTES,
    }),
  );
}

/** Among the next rows: the first key with a row in an epoch range, and the last key of all. */
function skip(
  direction: SQL,
  first: SQL,
  last: SQL,
): Query<Scan & { above: number; epoch: number }, { wanted: string | null; last: string | null }> {
  return query(
    (p) => sql`
      select ${first}(case when epoch > ${p.above} and epoch <= ${p.epoch} then key end) as wanted,
        ${last}(key) as last
      from (select key, epoch ${inRange(direction)}) as next`,
  );
}

export const scans = {
  forward: {
    whole: scan(sql`asc`, true),
    meta: scan(sql`asc`, false),
    skip: skip(sql`asc`, sql`min`, sql`max`),
  },
  reverse: {
    whole: scan(sql`desc`, true),
    meta: scan(sql`desc`, false),
    skip: skip(sql`desc`, sql`max`, sql`min`),
  },
};

/** It leaves a row that names a blob alone, since that blob has to be let go of. */
export const updateRecord = query<RecordId & Columns>(
  (p) => sql`
    update ${records} set meta = ${p.meta}, text = ${p.text}, bytes = ${p.bytes},
      blob_hash = ${p.blob_hash}
    where ${isExactly} and blob_hash is null`,
);

export const insertRecord = query<RecordId & Columns>(
  (p) => sql`
    insert into ${records} (line, key, epoch, meta, text, bytes, blob_hash)
    values (${p.line}, ${p.key}, ${p.epoch}, ${p.meta}, ${p.text}, ${p.bytes}, ${p.blob_hash})
    on conflict do nothing`,
);

/** Several times faster than a delete that returns the blob, and like `updateRecord` it spares one. */
export const deletePlainRecordsAbove = query<RecordId>(
  () => sql`delete from ${records} where ${isAbove} and blob_hash is null`,
);

export const selectRecordAbove = pointQuery<RecordId, { epoch: number }>(
  () => sql`select epoch from ${records} where ${isAbove} limit 1`,
);

export const deleteRecord: RecordRemoval = query(
  () => sql`delete from ${records} where ${isExactly} returning blob_hash`,
  ([hash]: [string | null]) => hash,
);

export const deleteRecordsAbove: RecordRemoval = query(
  () => sql`delete from ${records} where ${isAbove} returning blob_hash`,
  ([hash]: [string | null]) => hash,
);

export const selectKeysInEpochs = query<
  { line: number; above: number; upTo: number; limit: number },
  string
>(
  (p) => sql`
    select key from ${records}
    where line = ${p.line} and epoch > ${p.above} and epoch <= ${p.upTo} and epoch > 0
    order by epoch, key limit ${p.limit}`,
  ([key]: [string]) => key,
);
