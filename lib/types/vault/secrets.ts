// A secret's current version is an item, whose body is the sealed value. Its earlier versions are
// records that start with "v", so that lists and diffs see each name once.
import { SECRET_VERSIONS_KEPT } from "@/lib/core/limits";
import type { Head } from "@/lib/history/head";
import type { Body, View } from "@/lib/history/view";
import type { Item } from "@/lib/primitives/items";
import type { SecretInfo } from "./schemas";

export interface SecretAttrs {
  description: string | null;
  /** The versions that are kept, newest first. */
  earlier: number[];
}

export type SecretItem = Item<SecretAttrs>;

function recordKey(name: string, version: number): string {
  return `v${version}:${name}`;
}

export function describeSecret(item: SecretItem): SecretInfo {
  const { key: name, attrs, version, created_at, updated_at } = item;
  return { name, description: attrs.description, version, created_at, updated_at };
}

export async function readVersion(
  view: View,
  item: SecretItem,
  version: number,
): Promise<{ info: SecretInfo; sealed: Body } | undefined> {
  if (version === item.version) return { info: describeSecret(item), sealed: item.body };
  const record = await view.get(recordKey(item.key, version));
  return record && { info: JSON.parse(record.meta), sealed: record.body };
}

export async function dropVersions(head: Head, name: string, versions: number[]): Promise<void> {
  for (const version of versions) await head.delete(recordKey(name, version));
}

/** Keeps a version that is about to be replaced, and gives its successor's `earlier`. */
export async function retireVersion(head: Head, item: SecretItem): Promise<number[]> {
  const { key: name, version } = item;
  await head.put(recordKey(name, version), JSON.stringify(describeSecret(item)), item.body);
  const earlier = [version, ...item.attrs.earlier];
  await dropVersions(head, name, earlier.splice(SECRET_VERSIONS_KEPT - 1));
  return earlier;
}
