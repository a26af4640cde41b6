import { fromUint8Array, toUint8Array } from "js-base64";
import type { KvEntry, KvPage } from "./generated/types";
import { Handle } from "./handle";
import { List } from "./list";
import type { CallOptions, InputOf, Options } from "./operations";

/** Bytes come back as a `Uint8Array`, and an integer past 2^53 as a `bigint`. */
export interface Entry<Value = unknown> extends KvEntry {
  value: Value;
}

type Item<Value> = InputOf<"kv.mset">["items"][number] & { value: Value };

function encode<Fields extends { value: unknown }>(fields: Fields): Fields {
  const { value } = fields;
  return value instanceof Uint8Array
    ? { ...fields, value: fromUint8Array(value), encoding: "bytes" }
    : fields;
}

function decode<Value>(entry: KvEntry): Entry<Value> {
  if (entry.encoding === "bytes" && typeof entry.value === "string")
    entry.value = toUint8Array(entry.value);
  return entry as Entry<Value>;
}

export class Kv extends Handle {
  /** Null if the key does not exist. */
  async get<Value = unknown>(key: string, options?: CallOptions): Promise<Entry<Value> | null> {
    // The route for one key answers 404 for a missing store too, which must not pass for null.
    return (await this.mget<Value>([key], options))[0] ?? null;
  }

  async mget<Value = unknown>(
    keys: string[],
    options?: CallOptions,
  ): Promise<(Entry<Value> | null)[]> {
    const { data } = await this.call("kv.mget", {}, { ...options, keys });
    return data.map((entry) => entry && decode(entry));
  }

  /** The value is anything that JSON can hold, or a `Uint8Array`. */
  async set<Value>(
    key: string,
    value: Value,
    options?: Options<"kv.set", "value">,
  ): Promise<Entry<Value>> {
    return decode(await this.call("kv.set", { key }, encode({ ...options, value })));
  }

  async mset<Value>(
    items: Item<Value>[],
    options?: Options<"kv.mset", "items">,
  ): Promise<Entry<Value>[]> {
    const { data } = await this.call("kv.mset", {}, { ...options, items: items.map(encode) });
    return data.map(decode<Value>);
  }

  /** Whether the key existed. */
  async delete(key: string, options?: Options<"kv.delete">): Promise<boolean> {
    return (await this.call("kv.delete", { key }, options)).deleted;
  }

  /** How many of the keys existed. */
  async mdelete(keys: string[], options?: CallOptions): Promise<number> {
    return (await this.call("kv.mdelete", {}, { ...options, keys })).deleted;
  }

  async deletePrefix(prefix: string, options?: CallOptions): Promise<number> {
    return (await this.call("kv.delete_prefix", {}, { ...options, prefix })).deleted;
  }

  async incr(key: string, options?: Options<"kv.incr", "key">): Promise<Entry<number | bigint>> {
    return decode(await this.call("kv.incr", {}, { ...options, key }));
  }

  /** Null clears the expiry. */
  async expire(key: string, ttl: string | number | null, options?: CallOptions): Promise<KvEntry> {
    return decode(await this.call("kv.expire", {}, { ...options, key, ttl }));
  }

  /** Entries have a value only with `values: true`. */
  list<Value = unknown>(
    options?: Options<"kv.list">,
  ): List<Omit<KvPage, "data"> & { data: Entry<Value | undefined>[] }> {
    return new List(async (cursor = options?.cursor) => {
      const page = await this.call("kv.list", {}, { ...options, cursor });
      return { ...page, data: page.data.map(decode<Value>) };
    });
  }
}
