import { sql } from "drizzle-orm";
import { filteredQuery, insertInto, query } from "@/lib/store/query";
import { lines, pins } from "@/lib/store/schema/history";
import { primitives, type SnapshotRow, snapshots } from "@/lib/store/schema/primitives";
import { type CheckpointRow, checkpoints } from "@/lib/store/schema/time-travel";
import { groups } from "@/lib/store/schema/workspace";
import { deletePinsIn } from "./lines";

type Id = { id: string };

export const insertCheckpoint = insertInto(checkpoints);

export const selectCheckpoints = filteredQuery<
  { group: string; id?: string; name?: string; cursor?: string; limit: number },
  CheckpointRow
>(
  (p, when) => sql`
    select * from ${checkpoints} where group_name = ${p.group}
    ${when("id", sql`id = ${p.id}`)}
    ${when("name", sql`name = ${p.name}`)}
    ${when("cursor", sql`id < ${p.cursor}`)}
    order by id desc limit ${p.limit}`,
);

/** The scheduled checkpoints that come after the newest `keep`. */
export const selectSurplusCheckpoints = query<{ group: string; keep: number }, CheckpointRow>(
  (p) => sql`
    select * from ${checkpoints} where group_name = ${p.group} and made_by = 'schedule'
    order by id desc limit 10 offset ${p.keep}`,
);

export const selectGroupHeads = query<{ group: string }, { id: string; line: number }>(
  (p) => sql`select id, line from ${primitives} where group_name = ${p.group} order by id`,
);

const groupHeads = sql`select line from ${primitives} where group_name = ${sql.placeholder("group")}`;

/** `freeze` for all of a group's heads. Afterwards each one's frozen point is one epoch back. */
export const freezeGroupHeads = query<{ group: string }>(
  () => sql`
    update ${lines} set epoch = epoch + 1, held_epoch = epoch
    where is_staged = 0 and id in (${groupHeads})`,
);

export const pinFrozenGroupHeads = query<{ group: string }, { id: number; line: number }>(
  () => sql`
    insert into ${pins} (line, epoch) select id, epoch - 1 from ${lines} where id in (${groupHeads})
    returning id, line`,
);

export const deleteCheckpointRow = query<Id>(
  (p) => sql`delete from ${checkpoints} where id = ${p.id}`,
);

export const selectCheckpointSnapshots = query<Id, SnapshotRow>(
  (p) => sql`select * from ${snapshots} where checkpoint = ${p.id} order by primitive`,
);

export const deleteCheckpointPins = deletePinsIn<Id>(
  (p) => sql`select pin from ${snapshots} where checkpoint = ${p.id}`,
);

export const deleteCheckpointSnapshots = query<Id>(
  (p) => sql`delete from ${snapshots} where checkpoint = ${p.id}`,
);

export const selectGroupsDueForCheckpoint = query<{ now: number }, { name: string }>(
  (p) => sql`select name from ${groups} where next_checkpoint_at <= ${p.now}`,
);
