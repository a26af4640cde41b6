import { ApiError, quote } from "@/lib/core/errors";
import { mapPage, type Page } from "@/lib/core/pages";
import type { View } from "@/lib/history/view";
import { readData } from "@/lib/primitives/data";
import { getItem } from "@/lib/primitives/items";
import { listItems } from "@/lib/primitives/list-items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { recordAudit } from "@/lib/workspace/audit";
import { writeAs } from "@/lib/workspace/callers";
import { unseal } from "./cipher";
import { requireGrant } from "./grants";
import { loadDataKey } from "./keys";
import type { ListSecrets, Secret, SecretInfo } from "./schemas";
import { describeSecret, readVersion, type SecretAttrs, type SecretItem } from "./secrets";

async function loadSecret(view: View, name: string, now: number): Promise<SecretItem> {
  const item = await getItem<SecretAttrs>(view, name, now);
  if (!item) throw new ApiError("not_found", `secret ${quote(name)} does not exist`);
  return item;
}

/** No value leaves the server before its audit entry is on disk. */
export async function getSecret(
  ctx: PrimitiveContext,
  name: string,
  version?: number,
): Promise<Secret> {
  const { app, primitive } = ctx;
  const secret = await readData(ctx, async (view, now) => {
    // First, so that a key with no grant does not learn which names exist.
    await requireGrant(view.tx, ctx, name);
    const item = await loadSecret(view, name, now);
    const found = await readVersion(view, item, version ?? item.version);
    if (!found) throw new ApiError("not_found", `secret ${quote(name)} has no version ${version}`);
    const key = (await loadDataKey(view.tx, app, primitive)) as Buffer;
    return { ...found.info, value: unseal(key, name, found.sealed as Buffer).toString() };
  });
  await writeAs(ctx, (tx) => recordAudit(tx, ctx, { primitive, targets: [name] }));
  return secret;
}

export async function listSecrets(
  ctx: PrimitiveContext,
  query: ListSecrets,
): Promise<Page<SecretInfo>> {
  const page = await readData(ctx, (view, now) => listItems<SecretAttrs>(view, query, now));
  return mapPage(page, describeSecret);
}

export function listVersions(ctx: PrimitiveContext, name: string): Promise<Page<SecretInfo>> {
  return readData(ctx, async (view, now) => {
    const item = await loadSecret(view, name, now);
    const data: SecretInfo[] = [];
    for (const version of [item.version, ...item.attrs.earlier]) {
      const found = await readVersion(view, item, version);
      if (found) data.push(found.info);
    }
    return { data, next_cursor: null };
  });
}
