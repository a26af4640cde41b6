import { sql } from "drizzle-orm";
import { filteredQuery, insertInto, query } from "@/lib/store/query";
import { type SnapshotRow, snapshots } from "@/lib/store/schema/primitives";
import { type CheckpointRow, checkpoints } from "@/lib/store/schema/time-travel";
import { groups } from "@/lib/store/schema/workspace";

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

export const deleteCheckpointRow = query<Id>(
  (p) => sql`delete from ${checkpoints} where id = ${p.id}`,
);

export const selectCheckpointSnapshots = query<Id, SnapshotRow>(
  (p) => sql`select * from ${snapshots} where checkpoint = ${p.id} order by primitive`,
);

export const selectGroupsDueForCheckpoint = query<{ now: number }, { name: string }>(
  (p) => sql`select name from ${groups} where next_checkpoint_at <= ${p.now}`,
);
