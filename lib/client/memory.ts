import type { EditedMemory, Memory, MemoryPage, RecallAnswer } from "./generated/types";
import { Handle } from "./handle";
import type { List } from "./list";
import type { CallOptions, InputOf, Options } from "./operations";

export type NewMemory = InputOf<"memory.remember">["memories"][number];
export type MemoryFilter = InputOf<"memory.recall">["filter"];

export class MemoryStore extends Handle {
  async remember(
    text: string,
    { signal, idempotencyKey, ...fields }: Omit<NewMemory, "text"> & CallOptions = {},
  ): Promise<Memory> {
    return (
      await this.rememberMany([{ ...fields, text }], { signal, idempotencyKey })
    )[0] as Memory;
  }

  async rememberMany(memories: NewMemory[], options?: CallOptions): Promise<Memory[]> {
    return (await this.call("memory.remember", {}, { ...options, memories })).data;
  }

  /** The memories that fit best, first. Leave out the query to search by `embedding` alone. */
  recall(
    query: string | undefined,
    options?: Options<"memory.recall", "query">,
  ): Promise<RecallAnswer> {
    return this.call("memory.recall", {}, { ...options, query });
  }

  get(id: string, options?: CallOptions): Promise<Memory> {
    return this.call("memory.get", { memory: id }, options);
  }

  edit(id: string, changes: Options<"memory.edit">): Promise<EditedMemory> {
    return this.call("memory.edit", { memory: id }, changes);
  }

  list(options?: Options<"memory.list", "filter"> & { filter?: MemoryFilter }): List<MemoryPage> {
    return this.paged("memory.list", {}, options);
  }

  /** Whether the memory existed. */
  async delete(id: string, options?: Options<"memory.delete">): Promise<boolean> {
    return (await this.call("memory.delete", { memory: id }, options)).deleted;
  }

  /** Deletes by `ids` or by `filter`, and tells how many went. */
  async forget(which: Options<"memory.forget">): Promise<number> {
    return (await this.call("memory.forget", {}, which)).deleted;
  }
}
