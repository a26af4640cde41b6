import { ApiError, quote } from "@/lib/core/errors";
import { newId } from "@/lib/core/ids";
import { type Page, takePage } from "@/lib/core/pages";
import {
  deleteApiKeyRow,
  insertApiKey,
  selectApiKey,
  selectApiKeys,
  selectUsableAccountKeys,
  updateApiKeyRow,
} from "@/lib/store/queries/api-keys";
import type { ApiKeyRow } from "@/lib/store/schema/workspace";
import type { Reader, Writer } from "@/lib/store/store";
import type { App } from "./app";
import { recordAudit } from "./audit";
import { type Context, describeApiKey, hashSecret, newSecret, writeAs } from "./callers";
import { loadGroup } from "./groups";
import { meter } from "./meter";
import type { ApiKeyInfo, CreateApiKey, ListApiKeys, NewApiKey, UpdateApiKey } from "./schemas";
import { announceAccessChange } from "./signals";

const SECRET_START = "prim_";
const PREFIX_CHARS = SECRET_START.length + 6;

/** A key with a new secret, or with the one that the environment supplies. */
export function makeApiKey(
  input: CreateApiKey,
  now: number,
  environmentKey?: string,
): { row: ApiKeyRow; key: string } {
  const key = environmentKey ?? SECRET_START + newSecret();
  const row: ApiKeyRow = {
    id: newId(),
    name: input.name,
    hash: hashSecret(key),
    // The start of a secret that a person chose could give away too much of it.
    prefix: environmentKey ? "" : key.slice(0, PREFIX_CHARS),
    group_name: input.group ?? null,
    tools: input.tools ? JSON.stringify(input.tools) : null,
    disabled: 0,
    from_environment: environmentKey ? 1 : 0,
    created_at: now,
    expires_at: input.expires_in ? now + input.expires_in : null,
    last_used_at: null,
  };
  return { row, key };
}

export async function addApiKey(
  tx: Writer,
  ...args: Parameters<typeof makeApiKey>
): Promise<NewApiKey> {
  const { row, key } = makeApiKey(...args);
  await tx.run(insertApiKey, row);
  return { ...describeApiKey(row), key };
}

export async function loadApiKey(tx: Reader, id: string): Promise<ApiKeyRow> {
  const row = await tx.one(selectApiKey, { id });
  if (!row) throw new ApiError("not_found", `there is no API key with the id ${quote(id)}`);
  return row;
}

/** The owner must never be locked out. */
async function requireDispensable(tx: Reader, app: App, row: ApiKeyRow): Promise<void> {
  const usable = await tx.all(selectUsableAccountKeys, { now: app.now() });
  if (usable.every(({ id }) => id === row.id)) {
    throw new ApiError("conflict", "this is the last account key; create another one first");
  }
  if (app.environmentKey && row.hash === hashSecret(app.environmentKey)) {
    throw new ApiError(
      "conflict",
      "this key is valid for as long as PRIMITIVES_ACCOUNT_KEY holds it",
    );
  }
}

export function createApiKey(ctx: Context, input: CreateApiKey): Promise<NewApiKey> {
  return writeAs(ctx, async (tx) => {
    if (input.group) await loadGroup(tx, input.group);
    const key = await addApiKey(tx, input, ctx.app.now());
    await recordAudit(tx, ctx, { group: key.group, targets: [key.id], status: 201 });
    return key;
  });
}

export async function listApiKeys({ app }: Context, query: ListApiKeys): Promise<Page<ApiKeyInfo>> {
  const { limit } = query;
  await meter(app).save();
  const rows = await app.store.read((tx) => selectApiKeys(tx, { ...query, limit: limit + 1 }));
  return takePage(rows.map(describeApiKey), { limit, cursorOf: ({ id }) => id });
}

export function updateApiKey(ctx: Context, id: string, changes: UpdateApiKey): Promise<ApiKeyInfo> {
  return writeAs(ctx, async (tx) => {
    const current = await loadApiKey(tx, id);
    if (changes.tools && current.group_name === null) {
      throw new ApiError("invalid_request", "tools: an account key has every tool");
    }
    if (changes.disabled) await requireDispensable(tx, ctx.app, current);
    const row = {
      ...current,
      disabled: Number(changes.disabled ?? current.disabled),
      tools: changes.tools ? JSON.stringify(changes.tools) : current.tools,
    };
    await tx.run(updateApiKeyRow, row);
    await recordAudit(tx, ctx, { group: row.group_name, targets: [id] });
    announceAccessChange(tx, ctx.app);
    return describeApiKey(row);
  });
}

export function revokeApiKey(ctx: Context, id: string): Promise<void> {
  return writeAs(ctx, async (tx) => {
    const row = await loadApiKey(tx, id);
    await requireDispensable(tx, ctx.app, row);
    await tx.run(deleteApiKeyRow, { id });
    await recordAudit(tx, ctx, { group: row.group_name, targets: [id], status: 204 });
    announceAccessChange(tx, ctx.app);
  });
}
