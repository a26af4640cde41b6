// The saver's tables, and its queries.
import type { Scan } from "./tables";

export const SCHEMA: string[] = [
  `CREATE TABLE IF NOT EXISTS langgraph_checkpoints (
    thread_id TEXT NOT NULL, checkpoint_ns TEXT NOT NULL, checkpoint_id TEXT NOT NULL,
    parent_id TEXT, value_keys TEXT NOT NULL,
    metadata_type TEXT NOT NULL, metadata BLOB NOT NULL, type TEXT NOT NULL, value BLOB NOT NULL,
    PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id))`,
  `CREATE TABLE IF NOT EXISTS langgraph_values (
    thread_id TEXT NOT NULL, checkpoint_ns TEXT NOT NULL, key TEXT NOT NULL,
    channel TEXT NOT NULL, type TEXT NOT NULL, value BLOB NOT NULL,
    PRIMARY KEY (thread_id, checkpoint_ns, key))`,
  `CREATE TABLE IF NOT EXISTS langgraph_writes (
    thread_id TEXT NOT NULL, checkpoint_ns TEXT NOT NULL, checkpoint_id TEXT NOT NULL,
    task_id TEXT NOT NULL, position INTEGER NOT NULL, task_path TEXT NOT NULL,
    channel TEXT NOT NULL, type TEXT NOT NULL, value BLOB NOT NULL,
    PRIMARY KEY (thread_id, checkpoint_ns, checkpoint_id, task_id, position))`,
];

export const TABLES: string[] = ["langgraph_checkpoints", "langgraph_values", "langgraph_writes"];

export interface Address {
  thread_id: string;
  checkpoint_ns: string;
  checkpoint_id: string;
}

export interface Header extends Address {
  parent_id: string | null;
  metadata_type: string;
  metadata: Uint8Array;
}

export interface Part {
  kind: "channel" | "pending" | "root";
  task_path: string;
  name: string;
  position: number;
  channel: string;
  type: string;
  value: Uint8Array;
}

/** The checkpoints that match the given fields, newest first. */
export function headers(match: Partial<Address>, before?: string): Scan<Header> {
  const columns = ["checkpoint_id", "thread_id", "checkpoint_ns"] as const;
  const fixed = columns.filter((column) => match[column] !== undefined);
  const conditions = fixed.map((column) => `${column} = ?`);
  if (before) conditions.push("checkpoint_id < ?");
  return {
    sql: `SELECT ${columns}, parent_id, metadata_type, metadata FROM langgraph_checkpoints
      WHERE ${conditions.join(" AND ") || "true"}`,
    params: [...fixed.map((column) => match[column] as string), ...(before ? [before] : [])],
    order: columns.filter((column) => column === "checkpoint_id" || !fixed.includes(column)),
    descending: true,
  };
}

/** All of one checkpoint. The root sorts last, so it is missing if a delete comes between pages. */
export function parts({ thread_id, checkpoint_ns, checkpoint_id }: Address): Scan<Part> {
  const inThread = "thread_id = ?1 AND checkpoint_ns = ?2";
  const ofCheckpoint = `${inThread} AND checkpoint_id = ?3`;
  return {
    sql: `SELECT 'channel' AS kind, '' AS task_path, key AS name, 0 AS position, channel, type, value
      FROM langgraph_values WHERE ${inThread} AND key IN (
        SELECT listed.value FROM langgraph_checkpoints, json_each(value_keys) AS listed
        WHERE ${ofCheckpoint})
      UNION ALL SELECT 'pending', task_path, task_id, position, channel, type, value
      FROM langgraph_writes WHERE ${ofCheckpoint}
      UNION ALL SELECT 'root', '', '', 0, '', type, value
      FROM langgraph_checkpoints WHERE ${ofCheckpoint}`,
    params: [thread_id, checkpoint_ns, checkpoint_id],
    order: ["kind", "task_path", "name", "position"],
  };
}
