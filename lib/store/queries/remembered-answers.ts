import { sql } from "drizzle-orm";
import { query } from "@/lib/store/query";
import { type RememberedAnswerRow, rememberedAnswers } from "@/lib/store/schema/time-travel";

type Id = Pick<RememberedAnswerRow, "api_key" | "idempotency_key">;

export const selectRememberedAnswer = query<Id & { now: number }, RememberedAnswerRow>(
  (p) => sql`
    select * from ${rememberedAnswers}
    where api_key = ${p.api_key} and idempotency_key = ${p.idempotency_key} and expires_at > ${p.now}`,
);

/** It replaces only an answer that has expired. */
export const saveRememberedAnswer = query<RememberedAnswerRow & { now: number }>(
  (p) => sql`
    insert into ${rememberedAnswers} (api_key, idempotency_key, fingerprint, expires_at, answer)
    values (${p.api_key}, ${p.idempotency_key}, ${p.fingerprint}, ${p.expires_at}, ${p.answer})
    on conflict (api_key, idempotency_key) do update set
      fingerprint = excluded.fingerprint, expires_at = excluded.expires_at, answer = excluded.answer
    where ${rememberedAnswers}.expires_at <= ${p.now}`,
);

export const selectExpiredAnswers = query<{ now: number }, Id>(
  (p) => sql`
    select api_key, idempotency_key from ${rememberedAnswers} where expires_at <= ${p.now} limit 200`,
);

export const deleteExpiredAnswer = query<Id & { now: number }>(
  (p) => sql`
    delete from ${rememberedAnswers}
    where api_key = ${p.api_key} and idempotency_key = ${p.idempotency_key} and expires_at <= ${p.now}`,
);
