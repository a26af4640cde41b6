import type { Connection, InputArgument } from "./connection";
import type { MergeResult, PrimitiveInfo, PrimitiveStats, SnapshotInfo } from "./generated/types";
import type { List } from "./list";
import type {
  AnswerOf,
  CallOptions,
  Content,
  ListName,
  OperationName,
  Options,
  PathOf,
} from "./operations";
import { Watch } from "./watch";

/** What a handle adds to each of its data calls. */
export interface Scope {
  snapshot?: string;
  branch?: string;
}

type Rest<Name extends OperationName> = Omit<PathOf<Name>, "id">;

/** One primitive, with the lifecycle that all types share. Making a handle makes no call. */
export class Handle {
  constructor(
    protected readonly connection: Connection,
    readonly id: string,
    protected readonly scope: Scope = {},
  ) {}

  /** The same primitive as it was at a snapshot, given by id or label. Its data is read-only. */
  at(snapshot: string | SnapshotInfo): this {
    return this.another(this.id, { ...this.scope, snapshot: refOf(snapshot) });
  }

  info(options?: CallOptions): Promise<PrimitiveInfo> {
    return this.connection.call("primitive.get", { id: this.id }, options);
  }

  stats(options?: CallOptions): Promise<PrimitiveStats> {
    return this.call("primitive.stats", {}, options);
  }

  /** Renames it, or changes how long a fork lives. */
  update(changes: Options<"primitive.rename">): Promise<PrimitiveInfo> {
    return this.call("primitive.rename", {}, changes);
  }

  pause(options?: CallOptions): Promise<PrimitiveInfo> {
    return this.call("primitive.pause", {}, options);
  }

  resume(options?: CallOptions): Promise<PrimitiveInfo> {
    return this.call("primitive.resume", {}, options);
  }

  /** Deletes the primitive, with its data and its snapshots. */
  destroy(options?: CallOptions): Promise<void> {
    return this.call("primitive.delete", {}, options);
  }

  snapshot(name?: string, options?: CallOptions): Promise<SnapshotInfo> {
    return this.call("snapshot.create", {}, { ...options, name });
  }

  snapshots(options?: CallOptions): List<AnswerOf<"snapshot.list">> {
    return this.connection.list("snapshot.list", { id: this.id }, options);
  }

  deleteSnapshot(snapshot: string | SnapshotInfo, options?: CallOptions): Promise<void> {
    return this.connection.call(
      "snapshot.delete",
      { id: this.id, snapshot: refOf(snapshot) },
      options,
    );
  }

  restore(snapshot: string | SnapshotInfo, options?: CallOptions): Promise<SnapshotInfo> {
    return this.connection.call(
      "primitive.restore",
      { id: this.id },
      { ...options, snapshot: refOf(snapshot) },
    );
  }

  /** Reverses the last restore, promote or merge. */
  undo(options?: CallOptions): Promise<PrimitiveInfo> {
    return this.call("primitive.undo", {}, options);
  }

  async fork(options?: Options<"primitive.fork">): Promise<this> {
    return this.another((await this.call("primitive.fork", {}, options)).id, {});
  }

  /** What differs between two of: a snapshot, "live", and "base", where this fork began. */
  diff(
    from: string | SnapshotInfo,
    options?: Options<"primitive.diff", "from">,
  ): List<AnswerOf<"primitive.diff">> {
    const input = { to: this.scope.snapshot, ...options, from: refOf(from) };
    return this.connection.list("primitive.diff", { id: this.id }, input);
  }

  /** Brings in what a fork of this primitive has changed. */
  merge(fork: string | Handle, options?: Options<"primitive.merge", "fork">): Promise<MergeResult> {
    return this.call("primitive.merge", {}, { ...options, fork: refOf(fork) });
  }

  /** A SQLite file, streamed. */
  export(options?: CallOptions): Promise<Response> {
    return this.stream("primitive.export", {}, options);
  }

  /** Fills an empty primitive from a SQLite file. */
  import(content: Content, options?: CallOptions): Promise<PrimitiveStats> {
    return this.call("primitive.import", {}, { ...options, content });
  }

  /** Every change from the moment that it resolves, or from the one after `after`. */
  watch(options: Options<"primitive.watch"> = {}): Promise<Watch> {
    return Watch.open(this.connection, this.id, options);
  }

  protected another(id: string, scope: Scope): this {
    return new (this.constructor as typeof Handle)(this.connection, id, scope) as this;
  }

  // The public methods' signatures check the input of these three.
  protected call<Name extends OperationName>(
    name: Name,
    path: Rest<Name>,
    input?: object,
  ): Promise<AnswerOf<Name>> {
    return this.connection.call(name, ...this.scoped<Name>(path, input));
  }

  protected paged<Name extends ListName>(
    name: Name,
    path: Rest<Name>,
    input?: object,
  ): List<AnswerOf<Name>> {
    return this.connection.list(name, ...this.scoped<Name>(path, input));
  }

  protected stream<Name extends OperationName>(
    name: Name,
    path: Rest<Name>,
    input?: object,
  ): Promise<Response> {
    return this.connection.download(name, ...this.scoped<Name>(path, input));
  }

  private scoped<Name extends OperationName>(
    path: Rest<Name>,
    input?: object,
  ): [PathOf<Name>, ...InputArgument<Name>] {
    return [
      { ...path, id: this.id },
      { ...input, ...this.scope },
    ] as never;
  }
}

function refOf(given: string | { id: string }): string {
  return typeof given === "string" ? given : given.id;
}
