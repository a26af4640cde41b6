// What must hold between the tables. Each query finds the rows that break one rule.
import { type SQL, sql } from "drizzle-orm";
import { type Query, query } from "@/lib/store/query";
import { lines, pins, records } from "@/lib/store/schema/history";
import { branches, primitives, snapshots } from "@/lib/store/schema/primitives";
import { checkpoints, forkBases, undoPoints } from "@/lib/store/schema/time-travel";
import { dataKeys, groupKeys } from "@/lib/store/schema/vault";
import { groups } from "@/lib/store/schema/workspace";

export interface Invariant {
  /** Each `{name}` stands for a column of the row that was found. */
  fault: string;
  breaches: Query<{ limit: number }, Record<string, string | number>>;
}

function never(fault: string, rows: SQL): Invariant {
  return { fault, breaches: query((p) => sql`${rows} limit ${p.limit}`) };
}

/** For a query with the columns `id`, `said` and `found`. */
function miscounted(fault: string, counts: SQL): Invariant {
  return never(fault, sql`select * from (${counts}) as counts where said <> found`);
}

const heads = sql`(
  select line, id as owner from ${primitives}
  union all select line, primitive || ', branch ' || name from ${branches}
) as heads`;

const heldPoints = sql`(
  select 'pin ' || id as holder, line, epoch from ${pins}
  union all select 'line ' || id, parent, parent_epoch from ${lines} where parent is not null
) as held`;

const COUNTS = [
  miscounted(
    "group {id} counts {said} primitives, but has {found}",
    sql`select name as id, g.primitives as said,
      (select count(*) from ${primitives} where group_name = g.name) as found from ${groups} as g`,
  ),
  miscounted(
    "group {id} counts {said} bytes, but its primitives and branches have {found}",
    sql`select name as id, size_bytes as said,
      (select coalesce(sum(p.size_bytes + (
        select coalesce(sum(size_bytes), 0) from ${branches} where primitive = p.id
      )), 0) from ${primitives} as p where group_name = g.name) as found from ${groups} as g`,
  ),
  miscounted(
    "line {id} counts {said} rows, but has {found}",
    sql`select id, row_count as said,
      (select count(*) from ${records} where line = l.id) as found from ${lines} as l`,
  ),
];

/** Without this one, a read might never end. */
export const NO_LOOPS = never(
  "line {id} descends from line {parent}, which is not older",
  sql`select id, parent from ${lines} where parent >= id`,
);

const LINES = [
  never(
    "line {line} is gone, but still has rows",
    sql`select distinct line from ${records} as r
      where not exists (select 1 from ${lines} where id = r.line)`,
  ),
  never(
    "line {id} has rows from after its epoch {epoch}",
    sql`select id, epoch from ${lines} as l
      where exists (select 1 from ${records} where line = l.id and epoch > l.epoch and epoch > 0)`,
  ),
  NO_LOOPS,
  never(
    "primitive {owner} writes to line {line}, which is gone or closed",
    sql`select * from ${heads}
      where not exists (select 1 from ${lines} where id = heads.line and is_head = 1)`,
  ),
  never(
    "line {line} is written to by {owners} primitives or branches",
    sql`select line, count(*) as owners from ${heads} group by line having count(*) > 1`,
  ),
  never(
    "line {id} takes writes, but belongs to no primitive or branch",
    sql`select id from ${lines} where is_head = 1 except select line from ${heads}`,
  ),
  never(
    "line {id} is held by nothing, but clean-up has not been told",
    sql`select id from ${lines} as l where is_head = 0 and chores = 0
      and not exists (select 1 from ${pins} where line = l.id)
      and not exists (select 1 from ${lines} where parent = l.id)`,
  ),
];

const PINS = [
  never(
    "{holder} holds line {line}, which is gone",
    sql`select * from ${heldPoints} where not exists (select 1 from ${lines} where id = held.line)`,
  ),
  never(
    "{holder} holds epoch {epoch} of line {line}, which writes can still change",
    sql`select held.* from ${heldPoints} join ${lines} as l on l.id = held.line
      where is_head = 1 and (held.epoch > held_epoch or held.epoch >= l.epoch)`,
  ),
  never(
    "snapshot {id} of primitive {primitive} has no lasting pin",
    sql`select id, primitive from ${snapshots} as s
      where not exists (select 1 from ${pins} where id = s.pin and expires_at is null)`,
  ),
  never(
    "snapshot {id} belongs to checkpoint {checkpoint}, which is gone",
    sql`select id, checkpoint from ${snapshots} as s where checkpoint is not null
      and not exists (select 1 from ${checkpoints} where id = s.checkpoint)`,
  ),
  never(
    "a base of fork {fork} has no lasting pin",
    sql`select fork from ${forkBases} as b
      where not exists (select 1 from ${pins} where id = b.pin and expires_at is null)`,
  ),
  never(
    "fork {fork} of primitive {source} still has a base, though one of the two is gone",
    sql`select fork, source from ${forkBases} as b
      where (select count(*) from ${primitives} where id in (b.fork, b.source)) < 2`,
  ),
  never(
    "primitive {primitive} is gone, but still has an undo point",
    sql`select primitive from ${undoPoints} except select id from ${primitives}`,
  ),
  never(
    "pin {id} never expires, but belongs to no snapshot or fork",
    sql`select id from ${pins} where expires_at is null
      except select pin from ${snapshots} except select pin from ${forkBases}`,
  ),
];

const VAULT_KEYS = [
  never(
    "vault {id} has secrets, but lacks its key or its group's",
    sql`select id from ${primitives} as p where type = 'vault' and size_bytes > 0 and not (
      exists (select 1 from ${dataKeys} where primitive = p.id)
      and exists (select 1 from ${groupKeys} where group_name = p.group_name))`,
  ),
];

export const INVARIANTS: Invariant[] = [...COUNTS, ...LINES, ...PINS, ...VAULT_KEYS];
