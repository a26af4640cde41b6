import { isDeepStrictEqual } from "node:util";
import type { RunnableConfig } from "@langchain/core/runnables";
import {
  BaseCheckpointSaver,
  type ChannelVersions,
  type Checkpoint,
  type CheckpointListOptions,
  type CheckpointMetadata,
  type CheckpointPendingWrite,
  type CheckpointTuple,
  getCheckpointId,
  maxChannelVersion,
  type PendingWrite,
  type SerializerProtocol,
  TASKS,
  WRITES_IDX_MAP,
} from "@langchain/langgraph-checkpoint";
import type { Branch, SqlValue } from "@/lib/client";
import { invalid } from "@/lib/client/encode";
import { checkName, checkSize } from "./checks";
import { type Address, type Header, headers, parts, SCHEMA, TABLES } from "./saver-sql";
import { type Statement, Tables } from "./tables";

interface Contents {
  checkpoint: Checkpoint;
  pendingWrites: CheckpointPendingWrite[];
}

function optionalName(field: string, name: unknown): string | undefined {
  return name === undefined || name === null ? undefined : checkName(field, name);
}

function matchOf(config: RunnableConfig): Partial<Address> {
  return {
    thread_id: optionalName("thread_id", config.configurable?.thread_id),
    checkpoint_ns: optionalName("checkpoint_ns", config.configurable?.checkpoint_ns),
    checkpoint_id: optionalName("checkpoint_id", getCheckpointId(config) || undefined),
  };
}

function threadOf(config: RunnableConfig): [thread_id: string, checkpoint_ns: string] {
  const { thread_id, checkpoint_ns = "" } = matchOf(config);
  if (thread_id !== undefined) return [thread_id, checkpoint_ns];
  throw invalid("thread_id", 'is required, as in { configurable: { thread_id: "chat-7" } }');
}

function valueKey(channel: string, version: number | string): string {
  return JSON.stringify([channel, version]);
}

function insert(table: string, params: SqlValue[], onConflict = "REPLACE"): Statement {
  return { sql: `INSERT OR ${onConflict} INTO ${table} VALUES (${params.map(() => "?")})`, params };
}

/** Keeps a graph's checkpoints in a `db` primitive. Each call that writes is one transaction. */
export class PrimitivesSaver extends BaseCheckpointSaver {
  readonly #tables: Tables;

  constructor(db: Branch, serde?: SerializerProtocol) {
    super(serde);
    this.#tables = new Tables(db, SCHEMA);
  }

  /** Values are stored by version, so two replays of one checkpoint must not count alike. */
  override getNextVersion(current: number | undefined): number {
    return Math.floor(current ?? 0) + 1 + Math.random();
  }

  async getTuple(config: RunnableConfig): Promise<CheckpointTuple | undefined> {
    const { thread_id, checkpoint_ns = "", checkpoint_id } = matchOf(config);
    if (thread_id === undefined) return undefined;
    const configurable = { thread_id, checkpoint_ns, checkpoint_id };
    for await (const tuple of this.list({ configurable }, { limit: 1 })) return tuple;
  }

  async *list(
    config: RunnableConfig,
    { before, filter = {}, limit = Number.POSITIVE_INFINITY }: CheckpointListOptions = {},
  ): AsyncGenerator<CheckpointTuple> {
    let left = limit;
    if (left <= 0) return;
    const wanted = Object.entries(filter).filter(([, value]) => value !== undefined);
    const scan = headers(matchOf(config), before && matchOf(before).checkpoint_id);
    for await (const header of this.#tables.scan({ ...scan, expected: limit })) {
      const metadata = await this.serde.loadsTyped(header.metadata_type, header.metadata);
      if (!wanted.every(([key, value]) => isDeepStrictEqual(metadata?.[key], value))) continue;
      const tuple = await this.#tupleOf(header, metadata);
      if (!tuple) continue;
      yield tuple;
      if (--left <= 0) return;
    }
  }

  async put(
    config: RunnableConfig,
    checkpoint: Checkpoint,
    metadata: CheckpointMetadata,
    newVersions: ChannelVersions,
  ): Promise<RunnableConfig> {
    const thread = threadOf(config);
    const { channel_values, ...root } = checkpoint;
    const keys = Object.entries(root.channel_versions).map((entry) => valueKey(...entry));
    const changed = Object.entries(newVersions).filter(([channel]) =>
      Object.hasOwn(channel_values, channel),
    );
    // All serializing starts before the first wait, while the graph cannot change the values.
    const [dumpedMetadata, dumpedRoot, ...values] = await Promise.all([
      this.#dump("metadata", metadata),
      this.#dump("checkpoint", root),
      ...changed.map(async ([channel, version]) => [
        valueKey(channel, version),
        ...(await this.#dumpChannel(channel, channel_values[channel])),
      ]),
    ]);
    const checkpoint_id = checkName("checkpoint_id", root.id);
    const parent = matchOf(config).checkpoint_id ?? null;
    const header = [...thread, checkpoint_id, parent, JSON.stringify(keys)];
    await this.#tables.write([
      ...values.map((value) => insert("langgraph_values", [...thread, ...value])),
      insert("langgraph_checkpoints", [...header, ...dumpedMetadata, ...dumpedRoot]),
    ]);
    return { configurable: { thread_id: thread[0], checkpoint_ns: thread[1], checkpoint_id } };
  }

  async putWrites(
    config: RunnableConfig,
    writes: PendingWrite[],
    taskId: string,
    taskPath = "",
  ): Promise<void> {
    const checkpointId = checkName("checkpoint_id", matchOf(config).checkpoint_id);
    const task = [...threadOf(config), checkpointId, checkName("task_id", taskId)];
    const statements = writes.map(async ([channel, value], index) => {
      // A task's first result stands, but its latest error, interrupt or resume value does.
      const isSpecial = Object.hasOwn(WRITES_IDX_MAP, channel);
      const position = isSpecial ? (WRITES_IDX_MAP[channel] as number) : index;
      const row = [...task, position, taskPath, ...(await this.#dumpChannel(channel, value))];
      return insert("langgraph_writes", row, isSpecial ? "REPLACE" : "IGNORE");
    });
    await this.#tables.write(await Promise.all(statements));
  }

  async deleteThread(threadId: string): Promise<void> {
    const params = [checkName("thread_id", threadId)];
    await this.#tables.write(
      TABLES.map((table) => ({ sql: `DELETE FROM ${table} WHERE thread_id = ?`, params })),
    );
  }

  async #dump(field: string, value: unknown): Promise<SqlValue[]> {
    const [type, bytes] = await this.serde.dumpsTyped(value);
    checkSize(field, bytes.length);
    return [type, bytes];
  }

  async #dumpChannel(channel: string, value: unknown): Promise<SqlValue[]> {
    return [checkName("channel", channel), ...(await this.#dump(`channel "${channel}"`, value))];
  }

  async #tupleOf(
    { thread_id, checkpoint_ns, checkpoint_id, parent_id }: Header,
    metadata: CheckpointMetadata,
  ): Promise<CheckpointTuple | undefined> {
    const address = { thread_id, checkpoint_ns, checkpoint_id };
    const contents = await this.#contentsOf(address);
    if (!contents) return undefined;
    const tuple = { config: { configurable: address }, metadata, ...contents };
    if (parent_id === null) return tuple;
    const parent = { ...address, checkpoint_id: parent_id };
    if (tuple.checkpoint.v < 4) await this.#addSends(tuple.checkpoint, parent);
    return { ...tuple, parentConfig: { configurable: parent } };
  }

  async #contentsOf(address: Address): Promise<Contents | undefined> {
    const channels: [string, unknown][] = [];
    const pendingWrites: CheckpointPendingWrite[] = [];
    for await (const part of this.#tables.scan(parts(address))) {
      const value = await this.serde.loadsTyped(part.type, part.value);
      if (part.kind === "channel") channels.push([part.channel, value]);
      else if (part.kind === "pending") pendingWrites.push([part.name, part.channel, value]);
      else {
        const checkpoint = { ...value, channel_values: Object.fromEntries(channels) };
        return { checkpoint, pendingWrites };
      }
    }
  }

  /** LangGraph's contract: before its format 4, a checkpoint's sends are its parent's writes. */
  async #addSends(checkpoint: Checkpoint, parent: Address): Promise<void> {
    const writes = (await this.#contentsOf(parent))?.pendingWrites ?? [];
    const sends = writes.filter(([, channel]) => channel === TASKS);
    checkpoint.channel_values[TASKS] = sends.map(([, , send]) => send);
    const versions = Object.values(checkpoint.channel_versions);
    checkpoint.channel_versions[TASKS] = versions.length > 0 ? maxChannelVersion(...versions) : 1;
  }
}
