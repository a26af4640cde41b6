import { Connection } from "./connection";
import { Db } from "./db";
import { hasCode, PrimitivesError } from "./errors";
import { Fs } from "./fs";
import type { ApiKeyInfo, PrimitiveInfo } from "./generated/types";
import { Kv } from "./kv";
import { MemoryStore } from "./memory";
import type { CallOptions, InputOf, PrimitiveType } from "./operations";
import { Queues } from "./queue";
import { Storage } from "./storage";
import { Vault } from "./vault";
import { ApiKeys, Groups } from "./workspace";

const HANDLES = {
  kv: Kv,
  db: Db,
  fs: Fs,
  queue: Queues,
  memory: MemoryStore,
  vault: Vault,
  storage: Storage,
} satisfies Record<PrimitiveType, unknown>;
const ID = /^[0-7][0-9a-hjkmnp-tv-z]{25}$/;

export type HandleOf<Type extends PrimitiveType> = InstanceType<(typeof HANDLES)[Type]>;

export interface Place {
  /** Default: a scoped key's own group, or else "default". */
  group?: string;
  signal?: AbortSignal;
}

export class Primitives extends Connection {
  readonly groups: Groups = new Groups(this);
  readonly apiKeys: ApiKeys = new ApiKeys(this);
  #homeGroup: string | undefined;

  /** The calling key. */
  me(options?: CallOptions): Promise<ApiKeyInfo> {
    return this.call("api_key.get", {}, options);
  }

  /** A handle for a known id, with no call to the server. */
  handle<Type extends PrimitiveType>(type: Type, id: string): HandleOf<Type> {
    return new HANDLES[type](this, id) as HandleOf<Type>;
  }

  /** Makes a primitive. It fails with `already_exists` if the name is taken. */
  async create<Type extends PrimitiveType>(
    type: Type,
    name: string,
    options: Place & CallOptions = {},
  ): Promise<HandleOf<Type>> {
    const group = await this.#groupOf(options);
    const { id } = await this.call("primitive.create", {}, { ...options, type, name, group });
    return this.handle(type, id);
  }

  /** A primitive by its name or id. With `create`, one that does not exist is made. */
  async open<Type extends PrimitiveType>(
    type: Type,
    nameOrId: string,
    { create = false, ...place }: Place & { create?: boolean } = {},
  ): Promise<HandleOf<Type>> {
    try {
      return this.handle(type, (await this.find(nameOrId, { ...place, type })).id);
    } catch (error) {
      if (!create || !hasCode(error, "not_found") || ID.test(nameOrId)) throw error;
    }
    return this.create(type, nameOrId, place).catch((error) => {
      // Another process has just made it.
      if (hasCode(error, "already_exists")) return this.open(type, nameOrId, place);
      throw error;
    });
  }

  /** Describes a primitive, given its name or id. With `type`, it must be of that type. */
  async find(
    nameOrId: string,
    { type, ...place }: Place & { type?: PrimitiveType } = {},
  ): Promise<PrimitiveInfo> {
    const info = ID.test(nameOrId)
      ? await this.call("primitive.get", { id: nameOrId }, { signal: place.signal })
      : await this.#named(nameOrId, type, place);
    if (!type || info.type === type) return info;
    throw new PrimitivesError(
      "wrong_type",
      `"${info.name}" is of type ${info.type}, not ${type}`,
      400,
    );
  }

  /** Runs operations on one group's primitives, all or none, and gives each one's result. */
  async transaction(
    operations: InputOf<"transaction.run">["operations"],
    options?: CallOptions,
  ): Promise<unknown[]> {
    return (await this.call("transaction.run", {}, { ...options, operations })).data;
  }

  async #named(
    name: string,
    type: PrimitiveType | undefined,
    place: Place,
  ): Promise<PrimitiveInfo> {
    const group = await this.#groupOf(place);
    const { data } = await this.call(
      "primitive.list",
      {},
      { name, type, group, signal: place.signal },
    );
    const [found, ...others] = data.filter((info) => info.name === name);
    if (found && others.length === 0) return found;
    const named = `named ${JSON.stringify(name)}`;
    if (!found) {
      throw new PrimitivesError(
        "not_found",
        `the group "${group}" has no ${type ?? "primitive"} ${named}`,
        404,
      );
    }
    const choices = data.map((info) => `${info.id} (${info.type})`).join(", ");
    throw new PrimitivesError(
      "conflict",
      `several primitives are ${named}; give an id: ${choices}`,
      409,
    );
  }

  async #groupOf({ group, signal }: Place): Promise<string> {
    if (group !== undefined) return group;
    this.#homeGroup ??= (await this.me({ signal })).group ?? "default";
    return this.#homeGroup;
  }
}
