import type { Connection } from "./connection";
import type { ApiKeyInfo, CheckpointInfo, GroupInfo, NewApiKey } from "./generated/types";
import type { List } from "./list";
import type { AnswerOf, CallOptions, Options } from "./operations";

export class Groups {
  constructor(private readonly connection: Connection) {}

  create(name: string, options?: Options<"group.create", "name">): Promise<GroupInfo> {
    return this.connection.call("group.create", {}, { ...options, name });
  }

  get(name: string, options?: CallOptions): Promise<GroupInfo> {
    return this.connection.call("group.get", { name }, options);
  }

  list(options?: Options<"group.list">): List<AnswerOf<"group.list">> {
    return this.connection.list("group.list", {}, options);
  }

  update(name: string, changes: Options<"group.update">): Promise<GroupInfo> {
    return this.connection.call("group.update", { name }, changes);
  }

  delete(name: string, options?: Options<"group.delete">): Promise<void> {
    return this.connection.call("group.delete", { name }, options);
  }

  /** Snapshots every primitive of the group at one instant. */
  checkpoint(name: string, options?: Options<"checkpoint.create">): Promise<CheckpointInfo> {
    return this.connection.call("checkpoint.create", { name }, options);
  }

  checkpoints(
    name: string,
    options?: Options<"checkpoint.list">,
  ): List<AnswerOf<"checkpoint.list">> {
    return this.connection.list("checkpoint.list", { name }, options);
  }

  deleteCheckpoint(name: string, checkpoint: string, options?: CallOptions): Promise<void> {
    return this.connection.call("checkpoint.delete", { name, checkpoint }, options);
  }

  restore(name: string, checkpoint: string, options?: CallOptions): Promise<CheckpointInfo> {
    return this.connection.call("group.restore", { name }, { ...options, checkpoint });
  }

  /** Makes a new group with a fork of each primitive. */
  fork(name: string, copy: Options<"group.fork">): Promise<GroupInfo> {
    return this.connection.call("group.fork", { name }, copy);
  }
}

export class ApiKeys {
  constructor(private readonly connection: Connection) {}

  /** Give either `group` or `account: true`. The answer's `key` is shown only this once. */
  create(name: string, options: Options<"api_key.create", "name">): Promise<NewApiKey> {
    return this.connection.call("api_key.create", {}, { ...options, name });
  }

  list(options?: Options<"api_key.list">): List<AnswerOf<"api_key.list">> {
    return this.connection.list("api_key.list", {}, options);
  }

  update(keyId: string, changes: Options<"api_key.update">): Promise<ApiKeyInfo> {
    return this.connection.call("api_key.update", { keyId }, changes);
  }

  revoke(keyId: string, options?: CallOptions): Promise<void> {
    return this.connection.call("api_key.delete", { keyId }, options);
  }
}
