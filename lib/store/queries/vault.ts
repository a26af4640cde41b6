import { type Placeholder, type SQL, sql } from "drizzle-orm";
import { insertInto, query } from "@/lib/store/query";
import { dataKeys, type GrantRow, grants, groupKeys } from "@/lib/store/schema/vault";
import { apiKeys } from "@/lib/store/schema/workspace";
import type { Cell } from "@/lib/store/store";

type Wrapped = { wrapped: string };
type InVault = { primitive: string };
type Now = { now: number };

const selectGroupKey = query<{ group: string }, Wrapped>(
  (p) => sql`select wrapped from ${groupKeys} where group_name = ${p.group}`,
);

export const groupKeyCell: Cell<string, Wrapped | undefined> = {
  name: "group key",
  load: (tx, group) => tx.one(selectGroupKey, { group }),
};

const selectDataKey = query<InVault, Wrapped>(
  (p) => sql`select wrapped from ${dataKeys} where primitive = ${p.primitive}`,
);

export const dataKeyCell: Cell<string, Wrapped | undefined> = {
  name: "data key",
  load: (tx, primitive) => tx.one(selectDataKey, { primitive }),
};

export const insertGroupKey = insertInto(groupKeys);
export const insertDataKey = insertInto(dataKeys);
export const insertGrant = insertInto(grants);

function isLive(now: Placeholder): SQL {
  return sql`(g.expires_at is null or g.expires_at > ${now})`;
}

export const selectLiveGrants = query<
  InVault & Now & { cursor: string; limit: number },
  GrantRow & { api_key_name: string }
>(
  (p) => sql`
    select g.*, k.name as api_key_name from ${grants} g join ${apiKeys} k on k.id = g.api_key
    where g.primitive = ${p.primitive} and g.id > ${p.cursor} and ${isLive(p.now)}
    order by g.id limit ${p.limit}`,
);

export const selectGrantedSecrets = query<InVault & Now & { api_key: string }, { secret: string }>(
  (p) => sql`
    select secret from ${grants} g
    where api_key = ${p.api_key} and primitive = ${p.primitive} and ${isLive(p.now)}`,
);

export const selectGrant = query<InVault & { id: string }, GrantRow>(
  (p) => sql`select * from ${grants} where id = ${p.id} and primitive = ${p.primitive}`,
);

export const deleteGrantWithCopies = query<{ id: string }>(
  (p) => sql`
    with recursive family(id) as (
      select id from ${grants} where id = ${p.id}
      union all
      select g.id from ${grants} g join family on g.copied_from = family.id
    )
    delete from ${grants} where id in (select id from family)`,
);

/** Points the copies of a vault's grants at what those were copied from. */
export const bypassGrantsOf = query<InVault>(
  (p) => sql`
    update ${grants} as g
    set copied_from = (select copied_from from ${grants} original where original.id = g.copied_from)
    where copied_from in (select id from ${grants} where primitive = ${p.primitive})`,
);

export const deleteExpiredGrants = query<Now>(
  (p) => sql`delete from ${grants} where expires_at <= ${p.now}`,
);
