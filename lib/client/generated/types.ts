// Made from the route definitions by `npm run generate`. Do not edit.
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "JobState".
 */
export type JobState = "delayed" | "ready" | "leased" | "dead";

export interface Operations {
  /**
   * Create an API key
   */
  "api_key.create": {
    path: Record<string, never>;
    input: {
      name: string;
      group?: string | null;
      tools?:
        | (
            | "primitive_create"
            | "primitive_snapshot"
            | "primitive_fork"
            | "kv_get"
            | "kv_list"
            | "kv_set"
            | "kv_delete"
            | "db_query"
            | "db_execute"
            | "db_branch"
            | "fs_read"
            | "fs_write"
            | "fs_delete"
            | "queue_send"
            | "queue_receive"
            | "queue_manage"
            | "memory_remember"
            | "memory_recall"
            | "memory_forget"
            | "vault_list"
            | "vault_read"
            | "vault_write"
            | "storage_read"
            | "storage_write"
            | "storage_delete"
          )[]
        | null;
      account?: boolean | null;
      expires_in?: (number | string) | null;
    };
    answer: NewApiKey;
  };
  /**
   * Revoke an API key
   */
  "api_key.delete": {
    path: {
      keyId: string;
    };
    input: Record<string, never>;
    answer: undefined;
  };
  /**
   * Get the calling key
   */
  "api_key.get": {
    path: Record<string, never>;
    input: Record<string, never>;
    answer: ApiKeyInfo;
  };
  /**
   * List API keys
   */
  "api_key.list": {
    path: Record<string, never>;
    input: {
      group?: string;
      search?: string;
      /**
       * Page size; at most 1000.
       */
      limit?: number;
      cursor?: string;
    };
    answer: {
      data: ApiKeyInfo[];
      next_cursor: string | null;
    };
  };
  /**
   * Disable an API key or change its tools
   */
  "api_key.update": {
    path: {
      keyId: string;
    };
    input: {
      disabled?: boolean;
      tools?: (
        | "primitive_create"
        | "primitive_snapshot"
        | "primitive_fork"
        | "kv_get"
        | "kv_list"
        | "kv_set"
        | "kv_delete"
        | "db_query"
        | "db_execute"
        | "db_branch"
        | "fs_read"
        | "fs_write"
        | "fs_delete"
        | "queue_send"
        | "queue_receive"
        | "queue_manage"
        | "memory_remember"
        | "memory_recall"
        | "memory_forget"
        | "vault_list"
        | "vault_read"
        | "vault_write"
        | "storage_read"
        | "storage_write"
        | "storage_delete"
      )[];
    };
    answer: ApiKeyInfo;
  };
  /**
   * Read the audit log
   */
  "audit.list": {
    path: Record<string, never>;
    input: {
      action?: string;
      /**
       * An API key's id or name.
       */
      actor?: string;
      group?: string;
      target?: string;
      since?: number | string;
      until?: number | string;
      /**
       * Page size; at most 1000.
       */
      limit?: number;
      cursor?: string;
    };
    answer: {
      data: AuditEntry[];
      next_cursor: string | null;
    };
  };
  /**
   * Create a branch
   */
  "branch.create": {
    path: {
      id: string;
    };
    input: {
      name: string;
      /**
       * The branch to copy; main by default.
       */
      from?: string | null;
    };
    answer: BranchInfo;
  };
  /**
   * Delete a branch
   */
  "branch.delete": {
    path: {
      id: string;
      name: string;
    };
    input: Record<string, never>;
    answer: undefined;
  };
  /**
   * List a database's branches
   */
  "branch.list": {
    path: {
      id: string;
    };
    input: {
      /**
       * Page size; at most 1000.
       */
      limit?: number;
      cursor?: string;
    };
    answer: {
      data: BranchInfo[];
      next_cursor: string | null;
    };
  };
  /**
   * Make main a copy of a branch
   */
  "branch.promote": {
    path: {
      id: string;
      name: string;
    };
    input: Record<string, never>;
    answer: BranchInfo;
  };
  /**
   * Snapshot every primitive of a group at one instant
   */
  "checkpoint.create": {
    path: {
      name: string;
    };
    input: {
      name?: string | null;
    };
    answer: CheckpointInfo;
  };
  /**
   * Delete a checkpoint and its snapshots
   */
  "checkpoint.delete": {
    path: {
      name: string;
      /**
       * A checkpoint's id or name.
       */
      checkpoint: string;
    };
    input: Record<string, never>;
    answer: undefined;
  };
  /**
   * List a group's checkpoints, newest first
   */
  "checkpoint.list": {
    path: {
      name: string;
    };
    input: {
      /**
       * Page size; at most 1000.
       */
      limit?: number;
      cursor?: string;
    };
    answer: {
      data: CheckpointInfo[];
      next_cursor: string | null;
    };
  };
  /**
   * Run SQL statements as one transaction
   */
  "db.batch": {
    path: {
      id: string;
    };
    input: {
      statements: {
        /**
         * One statement in SQLite's dialect.
         */
        sql: string;
        /**
         * An array for `?`, or an object for `:name`. A BLOB is `{ "base64": "…" }`.
         */
        params?: unknown;
      }[];
      /**
       * The branch to use; main by default.
       */
      branch?: string | null;
      /**
       * How long the call may run before it is stopped and undone; 10s by default.
       */
      timeout?: (number | string) | null;
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: SqlResults;
  };
  /**
   * Run a SQL script as one transaction
   */
  "db.exec": {
    path: {
      id: string;
    };
    input: {
      /**
       * A script, such as a migration or the output of `.dump`.
       */
      sql: string;
      /**
       * The branch to use; main by default.
       */
      branch?: string | null;
      /**
       * How long the call may run before it is stopped and undone; 10s by default.
       */
      timeout?: (number | string) | null;
    };
    answer: SqlChanges;
  };
  /**
   * Run one SQL statement
   */
  "db.query": {
    path: {
      id: string;
    };
    input: {
      /**
       * One statement in SQLite's dialect.
       */
      sql: string;
      /**
       * An array for `?`, or an object for `:name`. A BLOB is `{ "base64": "…" }`.
       */
      params?: unknown;
      /**
       * The branch to use; main by default.
       */
      branch?: string | null;
      /**
       * How long the call may run before it is stopped and undone; 10s by default.
       */
      timeout?: (number | string) | null;
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: SqlResult;
  };
  /**
   * List a database's tables and views
   */
  "db.tables": {
    path: {
      id: string;
    };
    input: {
      /**
       * The branch to use; main by default.
       */
      branch?: string | null;
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: {
      data: TableInfo[];
      next_cursor: string | null;
    };
  };
  /**
   * Add text to the end of a file
   */
  "fs.append": {
    path: {
      id: string;
    };
    input: {
      path: string;
      text: string;
      if_version?: number | null;
    };
    answer: FileInfo;
  };
  /**
   * Copy a file or directory
   */
  "fs.copy": {
    path: {
      id: string;
    };
    input: {
      from: string;
      /**
       * The new path in full, not a directory to put it in.
       */
      to: string;
      /**
       * Replace a file, or merge into a directory.
       */
      overwrite?: boolean | null;
    };
    answer: FileInfo;
  };
  /**
   * Delete a file or directory
   */
  "fs.delete": {
    path: {
      id: string;
      /**
       * A slash in it may be sent as it is, or as `%2F`.
       */
      path: string;
    };
    input: {
      if_version?: number;
      recursive?: boolean;
    };
    answer: DeletedFiles;
  };
  /**
   * Replace text in a file
   */
  "fs.edit": {
    path: {
      id: string;
    };
    input: {
      path: string;
      /**
       * Literal text, which must occur exactly once.
       */
      old: string;
      new: string;
      /**
       * Replace every occurrence.
       */
      all?: boolean | null;
      if_version?: number | null;
    };
    answer: FileInfo;
  };
  /**
   * Download a directory as a tar.gz
   */
  "fs.export": {
    path: {
      id: string;
    };
    input: {
      /**
       * A directory; the root by default.
       */
      dir?: string | null;
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: undefined;
  };
  /**
   * Search the lines of files
   */
  "fs.grep": {
    path: {
      id: string;
    };
    input: {
      /**
       * A regular expression, as in RE2.
       */
      pattern: string;
      /**
       * A directory; the root by default.
       */
      dir?: string | null;
      /**
       * Such as "src/** /*.{ts,tsx}", from `dir`. Without a "/", it is matched with names.
       */
      glob?: string | null;
      ignore_case?: boolean | null;
      /**
       * Take the pattern as plain text.
       */
      literal?: boolean | null;
      limit?: number | null;
      cursor?: string | null;
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: GrepPage;
  };
  /**
   * List a directory
   */
  "fs.list": {
    path: {
      id: string;
    };
    input: {
      /**
       * A directory; the root by default.
       */
      dir?: string | null;
      recursive?: boolean;
      /**
       * Such as "src/** /*.{ts,tsx}", from `dir`. Without a "/", it is matched with names.
       */
      glob?: string | null;
      type?: "file" | "dir";
      /**
       * Page size; at most 1000.
       */
      limit?: number;
      cursor?: string;
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: FilePage;
  };
  /**
   * Make a directory
   */
  "fs.mkdir": {
    path: {
      id: string;
    };
    input: {
      path: string;
    };
    answer: FileInfo;
  };
  /**
   * Move a file or directory
   */
  "fs.move": {
    path: {
      id: string;
    };
    input: {
      from: string;
      /**
       * The new path in full, not a directory to put it in.
       */
      to: string;
      /**
       * Replace a file, or merge into a directory.
       */
      overwrite?: boolean | null;
    };
    answer: FileInfo;
  };
  /**
   * Read a file
   */
  "fs.read": {
    path: {
      id: string;
      /**
       * A slash in it may be sent as it is, or as `%2F`.
       */
      path: string;
    };
    input: {
      /**
       * Only these lines: "10-40", "10-" or "10".
       */
      lines?: string;
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: undefined;
  };
  /**
   * Describe a file or directory
   */
  "fs.stat": {
    path: {
      id: string;
    };
    input: {
      path: string;
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: FileInfo;
  };
  /**
   * Unpack a tar or tar.gz into a directory
   */
  "fs.unpack": {
    path: {
      id: string;
    };
    input: {
      /**
       * A directory; the root by default.
       */
      dir?: string | null;
    };
    answer: Unpacked;
  };
  /**
   * Write a file
   */
  "fs.write": {
    path: {
      id: string;
      /**
       * A slash in it may be sent as it is, or as `%2F`.
       */
      path: string;
    };
    input: {
      if_version?: number;
    };
    answer: FileInfo;
  };
  /**
   * Let a scoped key read secrets
   */
  "grant.create": {
    path: {
      id: string;
    };
    input: {
      /**
       * The id of a key that is scoped to the vault's group.
       */
      api_key: string;
      /**
       * A name, `dir/*` for all names under `dir/`, or `*` for all.
       */
      secret: string;
      expires_in?: (number | string) | null;
    };
    answer: Grant;
  };
  /**
   * Revoke a grant and its copies in forks
   */
  "grant.delete": {
    path: {
      id: string;
      grantId: string;
    };
    input: Record<string, never>;
    answer: undefined;
  };
  /**
   * List a vault's live grants
   */
  "grant.list": {
    path: {
      id: string;
    };
    input: {
      /**
       * Page size; at most 1000.
       */
      limit?: number;
      cursor?: string;
    };
    answer: {
      data: Grant[];
      next_cursor: string | null;
    };
  };
  /**
   * Create a group
   */
  "group.create": {
    path: Record<string, never>;
    input: {
      name: string;
      max_bytes?: number | null;
      checkpoint_every?: (number | string) | null;
      checkpoint_keep?: number | null;
    };
    answer: GroupInfo;
  };
  /**
   * Delete a group and its API keys
   */
  "group.delete": {
    path: {
      name: string;
    };
    input: {
      /**
       * Delete its primitives too.
       */
      force?: boolean;
    };
    answer: undefined;
  };
  /**
   * Fork every primitive of a group into a new group
   */
  "group.fork": {
    path: {
      name: string;
    };
    input: {
      name: string;
      checkpoint?: string | null;
    };
    answer: GroupInfo;
  };
  /**
   * Get a group
   */
  "group.get": {
    path: {
      name: string;
    };
    input: Record<string, never>;
    answer: GroupInfo;
  };
  /**
   * List groups
   */
  "group.list": {
    path: Record<string, never>;
    input: {
      search?: string;
      /**
       * Page size; at most 1000.
       */
      limit?: number;
      cursor?: string;
    };
    answer: {
      data: GroupInfo[];
      next_cursor: string | null;
    };
  };
  /**
   * Take a whole group back to a checkpoint
   */
  "group.restore": {
    path: {
      name: string;
    };
    input: {
      /**
       * A checkpoint's id or name.
       */
      checkpoint: string;
    };
    answer: CheckpointInfo;
  };
  /**
   * Rename a group or change its settings
   */
  "group.update": {
    path: {
      name: string;
    };
    input: {
      name?: string;
      max_bytes?: number | null;
      checkpoint_every?: (number | string) | null;
      checkpoint_keep?: number | null;
    };
    answer: GroupInfo;
  };
  /**
   * Delete a key
   */
  "kv.delete": {
    path: {
      id: string;
      /**
       * A slash in it may be sent as it is, or as `%2F`.
       */
      key: string;
    };
    input: {
      if_version?: number;
    };
    answer: DeletedOne;
  };
  /**
   * Delete every key with a prefix
   */
  "kv.delete_prefix": {
    path: {
      id: string;
    };
    input: {
      prefix: string;
    };
    answer: DeletedMany;
  };
  /**
   * Change a key's expiry
   */
  "kv.expire": {
    path: {
      id: string;
    };
    input: {
      key: string;
      /**
       * Null clears the expiry.
       */
      ttl: (number | string) | null;
    };
    answer: KvEntry;
  };
  /**
   * Get a key
   */
  "kv.get": {
    path: {
      id: string;
      /**
       * A slash in it may be sent as it is, or as `%2F`.
       */
      key: string;
    };
    input: {
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: KvEntry;
  };
  /**
   * Add to a 64-bit counter
   */
  "kv.incr": {
    path: {
      id: string;
    };
    input: {
      key: string;
      /**
       * Default 1.
       */
      by?: number | bigint;
      ttl?: (number | string) | null;
      /**
       * An expiry for the counter, only if this call creates it.
       */
      ttl_if_new?: (number | string) | null;
    };
    answer: KvEntry;
  };
  /**
   * List keys in byte order
   */
  "kv.list": {
    path: {
      id: string;
    };
    input: {
      prefix?: string;
      /**
       * The lowest key, inclusive.
       */
      start?: string;
      /**
       * The highest key, exclusive.
       */
      end?: string;
      /**
       * Rolls keys up into `prefixes`, like folders.
       */
      delimiter?: string;
      reverse?: boolean;
      values?: boolean;
      sizes?: boolean;
      /**
       * Page size; at most 1000.
       */
      limit?: number;
      cursor?: string;
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: KvPage;
  };
  /**
   * Delete many keys
   */
  "kv.mdelete": {
    path: {
      id: string;
    };
    input: {
      keys: string[];
    };
    answer: DeletedMany;
  };
  /**
   * Get many keys
   */
  "kv.mget": {
    path: {
      id: string;
    };
    input: {
      keys: string[];
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: {
      data: (KvEntry | null)[];
    };
  };
  /**
   * Set many keys
   */
  "kv.mset": {
    path: {
      id: string;
    };
    input: {
      items: {
        key: string;
        value: unknown;
        encoding?: ("json" | "bytes") | null;
        ttl?: (number | string) | null;
        /**
         * Keep the key's expiry instead of clearing it.
         */
        keep_ttl?: boolean | null;
        if_version?: number | null;
      }[];
      atomic?: boolean | null;
    };
    answer: KvEntries;
  };
  /**
   * Set a key
   */
  "kv.set": {
    path: {
      id: string;
      /**
       * A slash in it may be sent as it is, or as `%2F`.
       */
      key: string;
    };
    input: {
      value: unknown;
      encoding?: ("json" | "bytes") | null;
      ttl?: (number | string) | null;
      /**
       * Keep the key's expiry instead of clearing it.
       */
      keep_ttl?: boolean | null;
      if_version?: number | null;
    };
    answer: KvEntry;
  };
  /**
   * Forget a memory
   */
  "memory.delete": {
    path: {
      id: string;
      memory: string;
    };
    input: {
      if_version?: number;
    };
    answer: ForgottenOne;
  };
  /**
   * Change a memory
   */
  "memory.edit": {
    path: {
      id: string;
      memory: string;
    };
    input: {
      text?: string;
      metadata?: unknown;
      tags?: string[] | null;
      /**
       * Memories of one thread are each other's context.
       */
      thread?: string | null;
      /**
       * When it happened. Default: now.
       */
      occurred_at?: (number | string) | null;
      ttl?: (number | string) | null;
      embedding?: number[] | null;
      if_version?: number | null;
    };
    answer: EditedMemory;
  };
  /**
   * Forget memories by id or by filter
   */
  "memory.forget": {
    path: {
      id: string;
    };
    input: {
      ids?: string[] | null;
      filter?: {
        /**
         * A memory must have all of them.
         */
        tags?: string[] | null;
        thread?: string | null;
        /**
         * A memory must have each of these fields, with that value.
         */
        metadata?: unknown;
        /**
         * The earliest `occurred_at`.
         */
        since?: (number | string) | null;
        /**
         * The latest `occurred_at`.
         */
        until?: (number | string) | null;
      } | null;
    };
    answer: Forgotten;
  };
  /**
   * Get a memory
   */
  "memory.get": {
    path: {
      id: string;
      memory: string;
    };
    input: {
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: Memory;
  };
  /**
   * List memories in the order written
   */
  "memory.list": {
    path: {
      id: string;
    };
    input: {
      /**
       * A filter as in recall, written as JSON.
       */
      filter?: string;
      /**
       * Short for that field of `filter`.
       */
      thread?: string;
      /**
       * Newest first.
       */
      reverse?: boolean;
      /**
       * Page size; at most 1000.
       */
      limit?: number;
      cursor?: string;
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: MemoryPage;
  };
  /**
   * Find the memories that best fit a question or a vector
   */
  "memory.recall": {
    path: {
      id: string;
    };
    input: {
      /**
       * A question or some words. Nothing in it is an operator.
       */
      query?: string | null;
      embedding?: number[] | null;
      filter?: {
        /**
         * A memory must have all of them.
         */
        tags?: string[] | null;
        thread?: string | null;
        /**
         * A memory must have each of these fields, with that value.
         */
        metadata?: unknown;
        /**
         * The earliest `occurred_at`.
         */
        since?: (number | string) | null;
        /**
         * The latest `occurred_at`.
         */
        until?: (number | string) | null;
      } | null;
      /**
       * Default 10; at most 100.
       */
      limit?: number | null;
      /**
       * Say where each text matches the query.
       */
      highlight?: boolean | null;
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: RecallAnswer;
  };
  /**
   * Store memories
   */
  "memory.remember": {
    path: {
      id: string;
    };
    input: {
      memories: {
        text: string;
        metadata?: unknown;
        tags?: string[] | null;
        /**
         * Memories of one thread are each other's context.
         */
        thread?: string | null;
        /**
         * When it happened. Default: now.
         */
        occurred_at?: (number | string) | null;
        ttl?: (number | string) | null;
        embedding?: number[] | null;
      }[];
    };
    answer: Memories;
  };
  /**
   * Get this API's OpenAPI document
   */
  "openapi.get": {
    path: Record<string, never>;
    input: Record<string, never>;
    answer: {
      openapi: string;
      [k: string]: unknown;
    };
  };
  /**
   * Read a primitive's audit trail
   */
  "primitive.audit": {
    path: {
      id: string;
    };
    input: {
      action?: string;
      /**
       * An API key's id or name.
       */
      actor?: string;
      group?: string;
      target?: string;
      since?: number | string;
      until?: number | string;
      /**
       * Page size; at most 1000.
       */
      limit?: number;
      cursor?: string;
    };
    answer: {
      data: AuditEntry[];
      next_cursor: string | null;
    };
  };
  /**
   * Create a primitive
   */
  "primitive.create": {
    path: Record<string, never>;
    input: {
      name: string;
      type: "db" | "fs" | "queue" | "memory" | "vault" | "kv" | "storage";
      group: string;
    };
    answer: PrimitiveInfo;
  };
  /**
   * Delete a primitive with its data and snapshots
   */
  "primitive.delete": {
    path: {
      id: string;
    };
    input: Record<string, never>;
    answer: undefined;
  };
  /**
   * Compare two states of a primitive
   */
  "primitive.diff": {
    path: {
      id: string;
    };
    input: {
      /**
       * A snapshot, "live", or "base": where this fork began.
       */
      from: string;
      /**
       * A snapshot, "live", or "base": where this fork began.
       */
      to?: string;
      prefix?: string;
      /**
       * Page size; at most 1000.
       */
      limit?: number;
      cursor?: string;
    };
    answer: {
      data: (TableDifference | Difference)[];
      next_cursor: string | null;
    };
  };
  /**
   * Download a primitive as a SQLite file
   */
  "primitive.export": {
    path: {
      id: string;
    };
    input: {
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: undefined;
  };
  /**
   * Fork a primitive
   */
  "primitive.fork": {
    path: {
      id: string;
    };
    input: {
      name?: string | null;
      group?: string | null;
      snapshot?: string | null;
      /**
       * The copy is deleted after this long.
       */
      ttl?: (number | string) | null;
    };
    answer: PrimitiveInfo;
  };
  /**
   * Get a primitive
   */
  "primitive.get": {
    path: {
      id: string;
    };
    input: Record<string, never>;
    answer: PrimitiveInfo;
  };
  /**
   * Fill an empty primitive from a SQLite file
   */
  "primitive.import": {
    path: {
      id: string;
    };
    input: Record<string, never>;
    answer: PrimitiveStats;
  };
  /**
   * List primitives
   */
  "primitive.list": {
    path: Record<string, never>;
    input: {
      type?: "db" | "fs" | "queue" | "memory" | "vault" | "kv" | "storage";
      group?: string;
      name?: string;
      search?: string;
      /**
       * Only the direct forks of this primitive.
       */
      forked_from?: string;
      /**
       * Page size; at most 200.
       */
      limit?: number;
      cursor?: string;
    };
    answer: {
      data: PrimitiveInfo[];
      next_cursor: string | null;
    };
  };
  /**
   * Merge a fork's changes into its source
   */
  "primitive.merge": {
    path: {
      id: string;
    };
    input: {
      /**
       * The id of a direct fork of this primitive.
       */
      fork: string;
      on_conflict?: ("fail" | "ours" | "theirs") | null;
      dry_run?: boolean | null;
    };
    answer: MergeResult;
  };
  /**
   * Pause a primitive
   */
  "primitive.pause": {
    path: {
      id: string;
    };
    input: Record<string, never>;
    answer: PrimitiveInfo;
  };
  /**
   * Rename a primitive
   */
  "primitive.rename": {
    path: {
      id: string;
    };
    input: {
      name?: string | null;
      /**
       * How much longer a fork lives. Null keeps it for good.
       */
      ttl?: (number | string) | null;
    };
    answer: PrimitiveInfo;
  };
  /**
   * Go back to a snapshot
   */
  "primitive.restore": {
    path: {
      id: string;
    };
    input: {
      snapshot?: string | null;
      /**
       * Another name for `snapshot`.
       */
      name?: string | null;
    };
    answer: SnapshotInfo;
  };
  /**
   * Resume a primitive
   */
  "primitive.resume": {
    path: {
      id: string;
    };
    input: Record<string, never>;
    answer: PrimitiveInfo;
  };
  /**
   * Get a primitive's size and item count
   */
  "primitive.stats": {
    path: {
      id: string;
    };
    input: {
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: PrimitiveStats;
  };
  /**
   * Undo the last restore, promote or merge
   */
  "primitive.undo": {
    path: {
      id: string;
    };
    input: Record<string, never>;
    answer: PrimitiveInfo;
  };
  /**
   * Tell what an undo would reverse
   */
  "primitive.undo_point": {
    path: {
      id: string;
    };
    input: Record<string, never>;
    answer: {
      data: UndoPoint | null;
    };
  };
  /**
   * Follow a primitive's changes as server-sent events
   */
  "primitive.watch": {
    path: {
      id: string;
    };
    input: {
      prefix?: string;
      /**
       * An event id to resume from, for a client that cannot send Last-Event-ID.
       */
      after?: string;
    };
    answer: undefined;
  };
  /**
   * Finish jobs, which deletes them
   */
  "queue.ack": {
    path: {
      id: string;
      queue: string;
    };
    input: {
      receipts: string[];
    };
    answer: Receipts;
  };
  /**
   * Count a queue's jobs by state
   */
  "queue.count": {
    path: {
      id: string;
      queue: string;
    };
    input: Record<string, never>;
    answer: QueueInfo;
  };
  /**
   * Delete a job in any state
   */
  "queue.delete": {
    path: {
      id: string;
      queue: string;
      job: string;
    };
    input: Record<string, never>;
    answer: DeletedJob;
  };
  /**
   * Renew leases
   */
  "queue.extend": {
    path: {
      id: string;
      queue: string;
    };
    input: {
      receipts: string[];
      /**
       * How long the jobs are held from now. Default 30s.
       */
      lease?: (number | string) | null;
    };
    answer: Receipts;
  };
  /**
   * Get a job without leasing it
   */
  "queue.get": {
    path: {
      id: string;
      queue: string;
      job: string;
    };
    input: {
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: Job;
  };
  /**
   * List jobs without leasing them
   */
  "queue.jobs": {
    path: {
      id: string;
      queue: string;
    };
    input: {
      state?: "delayed" | "ready" | "leased" | "dead";
      /**
       * A larger body is left out.
       */
      max_body_bytes?: number;
      /**
       * Page size; at most 1000.
       */
      limit?: number;
      cursor?: string;
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: {
      data: Job[];
      next_cursor: string | null;
    };
  };
  /**
   * List queues, with their jobs counted by state
   */
  "queue.list": {
    path: {
      id: string;
    };
    input: {
      /**
       * Page size; at most 1000.
       */
      limit?: number;
      cursor?: string;
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: {
      data: QueueInfo[];
      next_cursor: string | null;
    };
  };
  /**
   * Give jobs back as failed, to be retried or to die
   */
  "queue.nack": {
    path: {
      id: string;
      queue: string;
    };
    input: {
      receipts: string[];
      /**
       * Default: 1s, doubled by each further attempt, up to 1h.
       */
      delay?: (number | string) | null;
      error?: string | null;
    };
    answer: Receipts;
  };
  /**
   * Delete a queue and all its jobs
   */
  "queue.purge": {
    path: {
      id: string;
      queue: string;
    };
    input: Record<string, never>;
    answer: DeletedJobs;
  };
  /**
   * Lease the next ready jobs, waiting for one if asked to
   */
  "queue.receive": {
    path: {
      id: string;
      queue: string;
    };
    input: {
      max?: number | null;
      /**
       * How long the jobs are held from now. Default 30s.
       */
      lease?: (number | string) | null;
      /**
       * How long to wait for a first job.
       */
      wait?: (number | string) | null;
    };
    answer: Jobs;
  };
  /**
   * Make dead jobs ready again, with no attempts
   */
  "queue.redrive": {
    path: {
      id: string;
      queue: string;
    };
    input: {
      /**
       * Default: every dead job.
       */
      ids?: string[] | null;
    };
    answer: Redriven;
  };
  /**
   * Send jobs, all or none
   */
  "queue.send": {
    path: {
      id: string;
      queue: string;
    };
    input: {
      jobs: {
        body: unknown;
        delay?: (number | string) | null;
        /**
         * Higher is delivered first. Default 0.
         */
        priority?: number | null;
        /**
         * Default 5.
         */
        max_attempts?: number | null;
        /**
         * While a job with this key is delayed, ready or leased, no new one is made.
         */
        dedup_key?: string | null;
      }[];
    };
    answer: Jobs;
  };
  /**
   * Sign in to the console
   */
  "session.create": {
    path: Record<string, never>;
    input: {
      key?: string | null;
      /**
       * From the one-time link that the server prints.
       */
      token?: string | null;
    };
    answer: ApiKeyInfo;
  };
  /**
   * Sign out of the console
   */
  "session.delete": {
    path: Record<string, never>;
    input: Record<string, never>;
    answer: undefined;
  };
  /**
   * Take a snapshot
   */
  "snapshot.create": {
    path: {
      id: string;
    };
    input: {
      name?: string | null;
    };
    answer: SnapshotInfo;
  };
  /**
   * Delete a snapshot
   */
  "snapshot.delete": {
    path: {
      id: string;
      snapshot: string;
    };
    input: Record<string, never>;
    answer: undefined;
  };
  /**
   * List snapshots, newest first
   */
  "snapshot.list": {
    path: {
      id: string;
    };
    input: {
      /**
       * Page size. Without it, one page holds them all.
       */
      limit?: number;
      cursor?: string;
    };
    answer: {
      data: SnapshotInfo[];
      next_cursor: string | null;
    };
  };
  /**
   * Delete an object
   */
  "storage.delete": {
    path: {
      id: string;
      /**
       * A slash in it may be sent as it is, or as `%2F`.
       */
      key: string;
    };
    input: Record<string, never>;
    answer: DeletedObject;
  };
  /**
   * Download an object
   */
  "storage.get": {
    path: {
      id: string;
      /**
       * A slash in it may be sent as it is, or as `%2F`.
       */
      key: string;
    };
    input: {
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: undefined;
  };
  /**
   * List objects
   */
  "storage.list": {
    path: {
      id: string;
    };
    input: {
      prefix?: string;
      /**
       * Rolls keys up into `prefixes`, like folders.
       */
      delimiter?: string;
      /**
       * Page size; at most 1000.
       */
      limit?: number;
      cursor?: string;
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: ObjectPage;
  };
  /**
   * Let a browser use a signed URL from another origin
   */
  "storage.preflight": {
    path: {
      id: string;
      /**
       * A slash in it may be sent as it is, or as `%2F`.
       */
      key: string;
    };
    input: Record<string, never>;
    answer: undefined;
  };
  /**
   * Upload an object
   */
  "storage.put": {
    path: {
      id: string;
      /**
       * A slash in it may be sent as it is, or as `%2F`.
       */
      key: string;
    };
    input: Record<string, never>;
    answer: ObjectInfo;
  };
  /**
   * Make a URL that downloads or uploads one object without a key
   */
  "storage.sign": {
    path: {
      id: string;
    };
    input: {
      key: string;
      method: "GET" | "PUT";
      /**
       * 15 minutes by default.
       */
      expires_in?: (number | string) | null;
      /**
       * The largest upload that the URL takes.
       */
      max_bytes?: number | null;
    };
    answer: SignedUrl;
  };
  /**
   * Run operations on a group's primitives, all or none
   */
  "transaction.run": {
    path: Record<string, never>;
    input: {
      operations: (
        | {
            primitive: string;
            op: "kv.check";
            key: string;
            /**
             * Write only if the item is at this version; 0 means that it must not exist.
             */
            if_version: number;
          }
        | {
            key: string;
            value: unknown;
            encoding?: ("json" | "bytes") | null;
            ttl?: (number | string) | null;
            /**
             * Keep the key's expiry instead of clearing it.
             */
            keep_ttl?: boolean | null;
            if_version?: number | null;
            primitive: string;
            op: "kv.set";
          }
        | {
            primitive: string;
            op: "kv.delete";
            key: string;
            if_version?: number | null;
          }
        | {
            key: string;
            /**
             * Default 1.
             */
            by?: number | bigint;
            ttl?: (number | string) | null;
            /**
             * An expiry for the counter, only if this call creates it.
             */
            ttl_if_new?: (number | string) | null;
            primitive: string;
            op: "kv.incr";
          }
        | {
            jobs: {
              body: unknown;
              delay?: (number | string) | null;
              /**
               * Higher is delivered first. Default 0.
               */
              priority?: number | null;
              /**
               * Default 5.
               */
              max_attempts?: number | null;
              /**
               * While a job with this key is delayed, ready or leased, no new one is made.
               */
              dedup_key?: string | null;
            }[];
            primitive: string;
            op: "queue.send";
            queue: string;
          }
        | {
            receipts: string[];
            primitive: string;
            op: "queue.ack";
            queue: string;
          }
        | {
            path: string;
            text: string;
            if_version?: number | null;
            primitive: string;
            op: "fs.write";
          }
        | {
            primitive: string;
            op: "fs.delete";
            path: string;
            recursive?: boolean | null;
            if_version?: number | null;
          }
        | {
            memories: {
              text: string;
              metadata?: unknown;
              tags?: string[] | null;
              /**
               * Memories of one thread are each other's context.
               */
              thread?: string | null;
              /**
               * When it happened. Default: now.
               */
              occurred_at?: (number | string) | null;
              ttl?: (number | string) | null;
              embedding?: number[] | null;
            }[];
            primitive: string;
            op: "memory.remember";
          }
      )[];
    };
    answer: {
      data: unknown[];
    };
  };
  /**
   * Read operations and errors per hour
   */
  "usage.get": {
    path: Record<string, never>;
    input: {
      group?: string;
      primitive?: string;
      /**
       * Default: 24 hours ago.
       */
      since?: number | string;
    };
    answer: UsageReport;
  };
  /**
   * Delete a secret with all its versions
   */
  "vault.delete": {
    path: {
      id: string;
      /**
       * A slash in it may be sent as it is, or as `%2F`.
       */
      name: string;
    };
    input: {
      if_version?: number;
    };
    answer: DeletedSecret;
  };
  /**
   * List secrets, without their values
   */
  "vault.list": {
    path: {
      id: string;
    };
    input: {
      prefix?: string;
      /**
       * Page size; at most 1000.
       */
      limit?: number;
      cursor?: string;
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: {
      data: SecretInfo[];
      next_cursor: string | null;
    };
  };
  /**
   * Read a secret
   */
  "vault.read": {
    path: {
      id: string;
      /**
       * A slash in it may be sent as it is, or as `%2F`.
       */
      name: string;
    };
    input: {
      /**
       * Default: the current one.
       */
      version?: number;
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: Secret;
  };
  /**
   * Store a new version of a secret
   */
  "vault.set": {
    path: {
      id: string;
      /**
       * A slash in it may be sent as it is, or as `%2F`.
       */
      name: string;
    };
    input: {
      value: string;
      /**
       * Not encrypted. It is kept if absent, and cleared by an empty string.
       */
      description?: string | null;
      if_version?: number | null;
    };
    answer: SecretInfo;
  };
  /**
   * List a secret's versions, newest first
   */
  "vault.versions": {
    path: {
      id: string;
      /**
       * A slash in it may be sent as it is, or as `%2F`.
       */
      name: string;
    };
    input: {
      /**
       * Read the data as it was at this snapshot, given by its id or label.
       */
      snapshot?: string;
    };
    answer: {
      data: SecretInfo[];
      next_cursor: string | null;
    };
  };
  /**
   * Download a backup of the whole workspace
   */
  "workspace.backup": {
    path: Record<string, never>;
    input: Record<string, never>;
    answer: undefined;
  };
  /**
   * Get the workspace's plan and size
   */
  "workspace.get": {
    path: Record<string, never>;
    input: Record<string, never>;
    answer: WorkspaceInfo;
  };
  /**
   * Change the workspace's plan and limits
   */
  "workspace.update": {
    path: Record<string, never>;
    input: {
      plan?: "starter" | "pro" | "team" | "enterprise";
      storage_cap_bytes?: number | null;
      audit_retention?: (number | string) | null;
    };
    answer: WorkspaceInfo;
  };
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "NewApiKey".
 */
export interface NewApiKey {
  id: string;
  name: string;
  /**
   * The start of the secret, to tell keys apart.
   */
  prefix: string;
  /**
   * Null for an account key.
   */
  group: string | null;
  /**
   * Null for all tools.
   */
  tools:
    | (
        | "primitive_create"
        | "primitive_snapshot"
        | "primitive_fork"
        | "kv_get"
        | "kv_list"
        | "kv_set"
        | "kv_delete"
        | "db_query"
        | "db_execute"
        | "db_branch"
        | "fs_read"
        | "fs_write"
        | "fs_delete"
        | "queue_send"
        | "queue_receive"
        | "queue_manage"
        | "memory_remember"
        | "memory_recall"
        | "memory_forget"
        | "vault_list"
        | "vault_read"
        | "vault_write"
        | "storage_read"
        | "storage_write"
        | "storage_delete"
      )[]
    | null;
  disabled: boolean;
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
  expires_at: number | null;
  last_used_at: number | null;
  /**
   * Shown only this once.
   */
  key: string;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "ApiKeyInfo".
 */
export interface ApiKeyInfo {
  id: string;
  name: string;
  /**
   * The start of the secret, to tell keys apart.
   */
  prefix: string;
  /**
   * Null for an account key.
   */
  group: string | null;
  /**
   * Null for all tools.
   */
  tools:
    | (
        | "primitive_create"
        | "primitive_snapshot"
        | "primitive_fork"
        | "kv_get"
        | "kv_list"
        | "kv_set"
        | "kv_delete"
        | "db_query"
        | "db_execute"
        | "db_branch"
        | "fs_read"
        | "fs_write"
        | "fs_delete"
        | "queue_send"
        | "queue_receive"
        | "queue_manage"
        | "memory_remember"
        | "memory_recall"
        | "memory_forget"
        | "vault_list"
        | "vault_read"
        | "vault_write"
        | "storage_read"
        | "storage_write"
        | "storage_delete"
      )[]
    | null;
  disabled: boolean;
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
  expires_at: number | null;
  last_used_at: number | null;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "AuditEntry".
 */
export interface AuditEntry {
  id: string;
  /**
   * Milliseconds since the Unix epoch.
   */
  at: number;
  actor: {
    id: string;
    name: string;
  };
  group: string | null;
  primitive: string | null;
  primitive_name: string | null;
  action: string;
  targets: string[];
  status: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "BranchInfo".
 */
export interface BranchInfo {
  name: string;
  /**
   * The branch that it was copied from.
   */
  from: string | null;
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
  size_bytes: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "CheckpointInfo".
 */
export interface CheckpointInfo {
  id: string;
  name: string | null;
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
  made_by: "account" | "scoped" | "schedule";
  snapshots: SnapshotInfo[];
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "SnapshotInfo".
 */
export interface SnapshotInfo {
  id: string;
  name: string | null;
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
  primitive: string;
  /**
   * The group checkpoint that it is part of.
   */
  checkpoint: string | null;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "SqlResults".
 */
export interface SqlResults {
  data: SqlResult[];
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "SqlResult".
 */
export interface SqlResult {
  columns: string[];
  rows: unknown[][];
  /**
   * Rows that the statement inserted, updated or deleted.
   */
  changes: number;
  /**
   * The rowid of this call's latest insert, or 0.
   */
  last_insert_rowid: number | bigint;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "SqlChanges".
 */
export interface SqlChanges {
  /**
   * Rows that the statement inserted, updated or deleted.
   */
  changes: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "TableInfo".
 */
export interface TableInfo {
  name: string;
  type: "table" | "view" | "virtual";
  sql: string;
  without_rowid: boolean;
  columns: {
    name: string;
    type: string;
    not_null: boolean;
    /**
     * The default's SQL text.
     */
    default: string | null;
    /**
     * The column's place in the primary key from 1, or 0.
     */
    primary_key: number;
    generated: boolean;
  }[];
  indexes: {
    name: string;
    unique: boolean;
    partial: boolean;
    /**
     * An expression is null.
     */
    columns: (string | null)[];
  }[];
  foreign_keys: {
    columns: string[];
    table: string;
    /**
     * Null stands for the primary key.
     */
    references: (string | null)[];
    on_update: string;
    on_delete: string;
  }[];
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "FileInfo".
 */
export interface FileInfo {
  path: string;
  type: "file" | "dir";
  /**
   * In bytes; 0 for a directory.
   */
  size: number;
  content_type: string | null;
  sha256: string | null;
  /**
   * Null, like the times, for a directory not made by mkdir.
   */
  version: number | null;
  created_at: number | null;
  updated_at: number | null;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "DeletedFiles".
 */
export interface DeletedFiles {
  /**
   * A count of files.
   */
  deleted: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "GrepPage".
 */
export interface GrepPage {
  data: GrepMatch[];
  next_cursor: string | null;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "GrepMatch".
 */
export interface GrepMatch {
  path: string;
  /**
   * Counting from 1.
   */
  line: number;
  /**
   * The line, without its line end.
   */
  text: string;
  /**
   * The text is only the part around the match.
   */
  truncated?: true;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "FilePage".
 */
export interface FilePage {
  data: FileInfo[];
  next_cursor: string | null;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "Unpacked".
 */
export interface Unpacked {
  /**
   * How many were written.
   */
  files: number;
  /**
   * The paths of links, devices and pipes.
   */
  skipped: string[];
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "Grant".
 */
export interface Grant {
  id: string;
  api_key: string;
  api_key_name: string;
  secret: string;
  expires_at: number | null;
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "GroupInfo".
 */
export interface GroupInfo {
  name: string;
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
  primitives: number;
  size_bytes: number;
  /**
   * Past this size, the group's writes are refused.
   */
  max_bytes: number | null;
  /**
   * Seconds between scheduled checkpoints.
   */
  checkpoint_every: number | null;
  /**
   * How many scheduled checkpoints are kept.
   */
  checkpoint_keep: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "DeletedOne".
 */
export interface DeletedOne {
  deleted: boolean;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "DeletedMany".
 */
export interface DeletedMany {
  deleted: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "KvEntry".
 */
export interface KvEntry {
  key: string;
  /**
   * Any JSON, or base64 for bytes.
   */
  value?: unknown;
  encoding: "json" | "bytes";
  version: number;
  expires_at: number | null;
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
  /**
   * Milliseconds since the Unix epoch.
   */
  updated_at: number;
  /**
   * The value's bytes, in a list that asks for sizes.
   */
  size?: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "KvPage".
 */
export interface KvPage {
  data: KvEntry[];
  prefixes?: string[];
  next_cursor: string | null;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "KvEntries".
 */
export interface KvEntries {
  data: KvEntry[];
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "ForgottenOne".
 */
export interface ForgottenOne {
  deleted: boolean;
}
/**
 * Without the tool `memory_recall`, the memory's content is left out.
 *
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "EditedMemory".
 */
export interface EditedMemory {
  id: string;
  text?: string;
  metadata?: unknown;
  tags?: string[];
  thread?: string | null;
  /**
   * Milliseconds since the Unix epoch.
   */
  occurred_at?: number;
  expires_at: number | null;
  version: number;
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
  /**
   * Milliseconds since the Unix epoch.
   */
  updated_at: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "Forgotten".
 */
export interface Forgotten {
  deleted: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "Memory".
 */
export interface Memory {
  id: string;
  text: string;
  metadata: unknown;
  tags: string[];
  thread: string | null;
  /**
   * Milliseconds since the Unix epoch.
   */
  occurred_at: number;
  expires_at: number | null;
  version: number;
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
  /**
   * Milliseconds since the Unix epoch.
   */
  updated_at: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "MemoryPage".
 */
export interface MemoryPage {
  data: Memory[];
  next_cursor: string | null;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "RecallAnswer".
 */
export interface RecallAnswer {
  data: Recalled[];
  /**
   * What ranked the memories.
   */
  mode: "words" | "vectors" | "hybrid" | "recent";
  /**
   * Why the embeddings endpoint helped less than it could.
   */
  warning?: string;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "Recalled".
 */
export interface Recalled {
  id: string;
  text: string;
  metadata: unknown;
  tags: string[];
  thread: string | null;
  /**
   * Milliseconds since the Unix epoch.
   */
  occurred_at: number;
  expires_at: number | null;
  version: number;
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
  /**
   * Milliseconds since the Unix epoch.
   */
  updated_at: number;
  /**
   * Higher is better. Comparable only within one answer.
   */
  score: number;
  /**
   * Start and end of each match, in UTF-16 code units.
   */
  highlights?: [number, number][];
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "Memories".
 */
export interface Memories {
  data: Memory[];
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "PrimitiveInfo".
 */
export interface PrimitiveInfo {
  id: string;
  group: string;
  type: "db" | "fs" | "queue" | "memory" | "vault" | "kv" | "storage";
  name: string;
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
  paused: boolean;
  /**
   * The logical size of the live data.
   */
  size_bytes: number;
  forked_from: {
    id: string;
    group: string;
    type: "db" | "fs" | "queue" | "memory" | "vault" | "kv" | "storage";
    name: string;
    snapshot: string | null;
  } | null;
  /**
   * When this fork will be deleted.
   */
  expires_at: number | null;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "TableDifference".
 */
export interface TableDifference {
  /**
   * The name of a table or a view.
   */
  key: string;
  change: "added" | "changed" | "removed";
  before: {
    type: "table" | "view" | "virtual";
    /**
     * The statements that make it, its indexes and its triggers.
     */
    sql: string;
  } | null;
  after: {
    type: "table" | "view" | "virtual";
    /**
     * The statements that make it, its indexes and its triggers.
     */
    sql: string;
  } | null;
  /**
   * Null for a view, or a virtual table that cannot be read.
   */
  rows: RowDifferences | null;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "RowDifferences".
 */
export interface RowDifferences {
  /**
   * Of both sides. A column that a side lacks is null there.
   */
  columns: string[];
  /**
   * The columns by which rows are matched.
   */
  key: string[];
  added: number;
  changed: number;
  removed: number;
  data: {
    change: "added" | "changed" | "removed";
    before: unknown[] | null;
    after: unknown[] | null;
  }[];
  /**
   * `data` leaves rows out. The counts never do.
   */
  truncated: boolean;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "Difference".
 */
export interface Difference {
  key: string;
  change: "added" | "changed" | "removed";
  /**
   * The item as its type shows it, or null.
   */
  before: unknown;
  after: unknown;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "PrimitiveStats".
 */
export interface PrimitiveStats {
  id: string;
  type: "db" | "fs" | "queue" | "memory" | "vault" | "kv" | "storage";
  name: string;
  /**
   * The logical size of the live data.
   */
  size_bytes: number;
  paused: boolean;
  items: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "MergeResult".
 */
export interface MergeResult {
  /**
   * How many items were written or removed.
   */
  applied: number;
  /**
   * The keys that both sides changed, in different ways.
   */
  conflicts: string[];
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "UndoPoint".
 */
export interface UndoPoint {
  /**
   * What an undo would reverse.
   */
  action: string;
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
  /**
   * Milliseconds since the Unix epoch.
   */
  expires_at: number;
  /**
   * Whether the calling key may undo it.
   */
  allowed: boolean;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "Receipts".
 */
export interface Receipts {
  ok: string[];
  stale: string[];
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "QueueInfo".
 */
export interface QueueInfo {
  name: string;
  delayed: number;
  ready: number;
  leased: number;
  dead: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "DeletedJob".
 */
export interface DeletedJob {
  deleted: boolean;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "Job".
 */
export interface Job {
  id: string;
  queue: string;
  /**
   * Any JSON.
   */
  body?: unknown;
  state: JobState;
  priority: number;
  attempts: number;
  max_attempts: number;
  /**
   * Milliseconds since the Unix epoch.
   */
  available_at: number;
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
  last_error: string | null;
  dedup_key?: string;
  /**
   * Only while the job is leased.
   */
  lease_expires_at?: number;
  /**
   * Only in the answer to a receive.
   */
  receipt?: string;
  /**
   * A send found this job and made no new one.
   */
  deduplicated?: true;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "DeletedJobs".
 */
export interface DeletedJobs {
  deleted: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "Jobs".
 */
export interface Jobs {
  data: Job[];
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "Redriven".
 */
export interface Redriven {
  redriven: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "DeletedObject".
 */
export interface DeletedObject {
  deleted: boolean;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "ObjectPage".
 */
export interface ObjectPage {
  data: ObjectInfo[];
  prefixes: string[];
  next_cursor: string | null;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "ObjectInfo".
 */
export interface ObjectInfo {
  key: string;
  size: number;
  content_type: string;
  /**
   * As in the ETag header, with its quotes.
   */
  etag: string;
  sha256: string;
  /**
   * The X-Meta-* headers, by lowercase name.
   */
  metadata: {
    [k: string]: string;
  };
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
  /**
   * Milliseconds since the Unix epoch.
   */
  updated_at: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "SignedUrl".
 */
export interface SignedUrl {
  url: string;
  /**
   * Milliseconds since the Unix epoch.
   */
  expires_at: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "UsageReport".
 */
export interface UsageReport {
  /**
   * The hours with any calls.
   */
  data: {
    /**
     * Milliseconds since the Unix epoch.
     */
    hour: number;
    operations: number;
    errors: number;
  }[];
  operations: number;
  errors: number;
  size_bytes: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "DeletedSecret".
 */
export interface DeletedSecret {
  deleted: boolean;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "SecretInfo".
 */
export interface SecretInfo {
  name: string;
  description: string | null;
  version: number;
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
  /**
   * Milliseconds since the Unix epoch.
   */
  updated_at: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "Secret".
 */
export interface Secret {
  name: string;
  description: string | null;
  version: number;
  /**
   * Milliseconds since the Unix epoch.
   */
  created_at: number;
  /**
   * Milliseconds since the Unix epoch.
   */
  updated_at: number;
  value: string;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "WorkspaceInfo".
 */
export interface WorkspaceInfo {
  plan: "starter" | "pro" | "team" | "enterprise";
  /**
   * Enforced on the starter plan only.
   */
  storage_cap_bytes: number;
  /**
   * Seconds.
   */
  audit_retention: number;
  groups: number;
  primitives: number;
  size_bytes: number;
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "ErrorAnswer".
 */
export interface ErrorAnswer {
  error: {
    code:
      | "invalid_request"
      | "wrong_type"
      | "sql_error"
      | "query_timeout"
      | "unauthorized"
      | "forbidden"
      | "group_mismatch"
      | "not_found"
      | "method_not_allowed"
      | "already_exists"
      | "conflict"
      | "precondition_failed"
      | "payload_too_large"
      | "range_not_satisfiable"
      | "paused"
      | "plan_limit"
      | "quota_exceeded"
      | "rate_limited"
      | "internal"
      | "unavailable"
      | "storage_full";
    /**
     * Names the cause, and the field at fault.
     */
    message: string;
  };
}
/**
 * This interface was referenced by `Operations`'s JSON-Schema
 * via the `definition` "WatchEvent".
 */
export interface WatchEvent {
  action: string;
  targets: string[];
  /**
   * Anything that starts with this may have changed.
   */
  prefix?: string;
  /**
   * Milliseconds since the Unix epoch.
   */
  at: number;
}
