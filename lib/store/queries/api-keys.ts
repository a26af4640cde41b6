import { sql } from "drizzle-orm";
import { contains, filteredQuery, insertInto, query } from "@/lib/store/query";
import { type ApiKeyRow, apiKeys, type SessionRow, sessions } from "@/lib/store/schema/workspace";

type Id = { id: string };
type Hash = { hash: string };

export const selectApiKey = query<Id, ApiKeyRow>(
  (p) => sql`select * from ${apiKeys} where id = ${p.id}`,
);

export const selectApiKeyByHash = query<Hash, ApiKeyRow>(
  (p) => sql`select * from ${apiKeys} where hash = ${p.hash}`,
);

export const selectApiKeys = filteredQuery<
  { group?: string; search?: string; cursor?: string; limit: number },
  ApiKeyRow
>(
  (p, when) => sql`
    select * from ${apiKeys} where true
    ${when("group", sql`group_name = ${p.group}`)}
    ${when("search", contains(sql`lower(name)`, p.search))}
    ${when("cursor", sql`id > ${p.cursor}`)}
    order by id limit ${p.limit}`,
);

export const selectUsableAccountKeys = query<{ now: number }, ApiKeyRow>(
  (p) => sql`
    select * from ${apiKeys}
    where group_name is null and disabled = 0 and (expires_at is null or expires_at > ${p.now})
    order by from_environment desc, id limit 2`,
);

export const insertApiKey = insertInto(apiKeys);

export const updateApiKeyRow = query<Pick<ApiKeyRow, "id" | "disabled" | "tools">>(
  (p) => sql`update ${apiKeys} set disabled = ${p.disabled}, tools = ${p.tools} where id = ${p.id}`,
);

export const updateLastUse = query<Id & { at: number }>(
  (p) => sql`update ${apiKeys} set last_used_at = ${p.at} where id = ${p.id}`,
);

export const deleteApiKeyRow = query<Id>((p) => sql`delete from ${apiKeys} where id = ${p.id}`);

export const deleteOtherEnvironmentKeys = query<Hash>(
  (p) => sql`delete from ${apiKeys} where from_environment = 1 and hash <> ${p.hash}`,
);

export const insertSession = insertInto(sessions);

export const selectSession = query<Hash, SessionRow>(
  (p) => sql`select * from ${sessions} where hash = ${p.hash}`,
);

export const deleteSession = query<Hash>(
  (p) => sql`delete from ${sessions} where hash = ${p.hash}`,
);

export const deleteExpiredSessions = query<{ now: number }>(
  (p) => sql`delete from ${sessions} where expires_at <= ${p.now}`,
);
