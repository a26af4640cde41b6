// The master key wraps each group's key, which wraps each vault's data key, which seals the values.
// Both are made on first use, and are outside the history, so they open every snapshot.
import type { Draft } from "@/lib/primitives/draft";
import {
  dataKeyCell,
  groupKeyCell,
  insertDataKey,
  insertGroupKey,
} from "@/lib/store/queries/vault";
import type { PrimitiveRow } from "@/lib/store/schema/primitives";
import type { Reader } from "@/lib/store/store";
import type { App } from "@/lib/workspace/app";
import { newKey, seal, unseal } from "./cipher";

/** A group's key is not bound to its name, which can change. */
const GROUP_KEY = "group key";

async function loadGroupKey(tx: Reader, app: App, group: string): Promise<Buffer | undefined> {
  const row = await tx.load(groupKeyCell, group);
  return row && unseal(app.masterKey, GROUP_KEY, Buffer.from(row.wrapped, "base64"));
}

async function addGroupKey({ tx, app }: Draft, group: string): Promise<Buffer> {
  const key = newKey();
  const wrapped = seal(app.masterKey, GROUP_KEY, key).toString("base64");
  await tx.run(insertGroupKey, { group_name: group, wrapped });
  return key;
}

/** A vault has one from its first secret on. */
export async function loadDataKey(
  tx: Reader,
  app: App,
  { id, group_name }: PrimitiveRow,
): Promise<Buffer | undefined> {
  const row = await tx.load(dataKeyCell, id);
  const groupKey = row && (await loadGroupKey(tx, app, group_name));
  return groupKey && unseal(groupKey, id, Buffer.from(row.wrapped, "base64"));
}

async function addDataKey(draft: Draft, key: Buffer): Promise<Buffer> {
  const { tx, app } = draft;
  const { id, group_name: group } = draft.primitive;
  const groupKey = (await loadGroupKey(tx, app, group)) ?? (await addGroupKey(draft, group));
  await tx.run(insertDataKey, {
    primitive: id,
    wrapped: seal(groupKey, id, key).toString("base64"),
  });
  return key;
}

export async function ensureDataKey(draft: Draft): Promise<Buffer> {
  return (await loadDataKey(draft.tx, draft.app, draft.primitive)) ?? addDataKey(draft, newKey());
}

/** A fork shares its source's ciphertexts, so it gets their key, wrapped for its own group. */
export async function inheritDataKey(fork: Draft, source: PrimitiveRow): Promise<void> {
  const key = await loadDataKey(fork.tx, fork.app, source);
  if (key) await addDataKey(fork, key);
}
