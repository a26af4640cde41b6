// Which of the API's operations each tool offers. All else about a tool follows from their routes.
import type { Tool } from "@/lib/core/tools";

export interface CatalogEntry {
  purpose: string;
  /** By their names in the OpenAPI document. The first is the default. */
  operations: [string, ...string[]];
  /** It writes, but never replaces or removes anything. */
  onlyAdds?: true;
  /** Its routes read or write, as the key allows. Without this tool they can only read. */
  withholds?: Tool;
}

/** The one tool that is not on the allowlist: every key has it. */
export const FINDER = "primitive_list";

export const CATALOG: Record<Tool | typeof FINDER, CatalogEntry> = {
  primitive_list: {
    purpose:
      "Start here: find the KV stores, SQL databases, filesystems, queues, memories, vaults and object stores " +
      "that you can use, with their snapshots and what has changed in them.",
    operations: [
      "primitive.list",
      "primitive.get",
      "primitive.stats",
      "snapshot.list",
      "primitive.diff",
    ],
  },
  primitive_create: {
    purpose: "Make an empty primitive. Look with primitive_list first whether there is one to use.",
    operations: ["primitive.create"],
    onlyAdds: true,
  },
  primitive_snapshot: {
    purpose:
      "Save a primitive's state in an instant before a risky change, and go back to it if need be. " +
      "A checkpoint does the same for a whole group.",
    operations: [
      "snapshot.create",
      "primitive.restore",
      "primitive.undo",
      "snapshot.delete",
      "checkpoint.create",
      "checkpoint.list",
      "group.restore",
      "checkpoint.delete",
    ],
  },
  primitive_fork: {
    purpose:
      "Make an instant, independent copy of a primitive to experiment on. " +
      "To keep the result, merge with the source as `primitive` and the copy as `fork`.",
    operations: ["primitive.fork", "primitive.merge"],
  },
  kv_get: {
    purpose: "Read JSON values from a KV store, each with its version.",
    operations: ["kv.get", "kv.mget"],
  },
  kv_list: {
    purpose: "Browse a KV store by prefix or range. Set `values` to get the values too.",
    operations: ["kv.list"],
  },
  kv_set: {
    purpose:
      "Write to a KV store. `value` is any JSON, given as itself and not as a string of JSON. " +
      "Pass the version that you read as `if_version`, so as not to overwrite another's change.",
    operations: ["kv.set", "kv.mset", "kv.incr", "kv.expire"],
  },
  kv_delete: {
    purpose: "Remove keys from a KV store.",
    operations: ["kv.delete", "kv.mdelete", "kv.delete_prefix"],
  },
  db_query: {
    purpose:
      "Read a SQLite database. Get its schema with db.tables first, bind values with `params`, " +
      "and use LIMIT on large tables. A statement that writes is refused.",
    operations: ["db.query", "db.tables", "db.batch"],
    withholds: "db_execute",
  },
  db_execute: {
    purpose:
      "Change a SQLite database's rows or schema. Bind values with `params`. " +
      "Each call is one transaction: it is applied whole or not at all.",
    operations: ["db.query", "db.batch", "db.exec"],
  },
  db_branch: {
    purpose:
      "Try a migration on a branch of a database: create one, then give its name to db_execute as `branch`.",
    operations: ["branch.create", "branch.list", "branch.promote", "branch.delete"],
  },
  fs_read: {
    purpose:
      'Read, list and search the files of a filesystem. Paths are like "src/main.ts", with no leading slash.',
    operations: ["fs.read", "fs.list", "fs.grep", "fs.stat"],
  },
  fs_write: {
    purpose:
      "Write to a filesystem. Parent directories need no making. " +
      "To change part of a file use fs.edit, whose `old` must occur exactly once unless `all` is set.",
    operations: ["fs.write", "fs.edit", "fs.append", "fs.mkdir", "fs.copy", "fs.move"],
  },
  fs_delete: {
    purpose: "Remove from a filesystem. A directory with files in it needs `recursive`.",
    operations: ["fs.delete"],
  },
  queue_send: {
    purpose: "Put jobs on a named queue, which needs no making. A job's `body` is any JSON.",
    operations: ["queue.send"],
    onlyAdds: true,
  },
  queue_receive: {
    purpose:
      "Take jobs from a queue, or look at it. A received job comes with a receipt: " +
      "ack it when the work is done, or the job is delivered again once its lease ends.",
    operations: [
      "queue.receive",
      "queue.ack",
      "queue.nack",
      "queue.extend",
      "queue.list",
      "queue.count",
      "queue.jobs",
      "queue.get",
    ],
  },
  queue_manage: {
    purpose: "Retry or remove a queue's jobs.",
    operations: ["queue.redrive", "queue.delete", "queue.purge"],
  },
  memory_remember: {
    purpose:
      "Keep facts for later conversations. Make each `text` one fact that is clear by itself.",
    operations: ["memory.remember", "memory.edit"],
  },
  memory_recall: {
    purpose:
      "Search what was remembered. Put a plain question in `query`; the best matches come first.",
    operations: ["memory.recall", "memory.list", "memory.get"],
  },
  memory_forget: {
    purpose: "Remove memories that are wrong or no longer wanted.",
    operations: ["memory.forget", "memory.delete"],
  },
  vault_list: {
    purpose: "See which secrets a vault holds. No values are shown.",
    operations: ["vault.list", "vault.versions"],
  },
  vault_read: {
    purpose:
      "Get a secret's value. A scoped key needs a grant from the owner. Every read is audited.",
    operations: ["vault.read"],
  },
  vault_write: {
    purpose: "Keep a password or token encrypted in a vault, or remove one.",
    operations: ["vault.set", "vault.delete"],
  },
  storage_read: {
    purpose:
      "Read and list the objects of an object store. For a large or binary one, sign a GET URL instead.",
    operations: ["storage.get", "storage.list", "storage.sign"],
    withholds: "storage_write",
  },
  storage_write: {
    purpose: "Put an object in an object store. For a large one, sign a PUT URL instead.",
    operations: ["storage.put", "storage.sign"],
  },
  storage_delete: {
    purpose: "Remove from an object store.",
    operations: ["storage.delete"],
  },
};
