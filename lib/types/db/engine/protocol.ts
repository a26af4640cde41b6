import type { ErrorCode } from "@/lib/core/errors";

/** One statement, with its parameters as the caller's JSON text. */
export interface SqlStatement {
  sql: string;
  params?: string;
}

export type Work =
  | ({ kind: "query" } & SqlStatement)
  | { kind: "batch"; statements: SqlStatement[] }
  | { kind: "exec"; sql: string }
  | { kind: "tables" };

/** One transaction. */
export interface Call {
  work: Work;
  timeoutMs: number;
  mayRead: boolean;
  mayWrite: boolean;
}

export interface Refusal {
  code: ErrorCode;
  message: string;
}

/** A call's answer as JSON text, or why it failed, in which case it changed nothing. */
export type Outcome = { json: string; wrote: boolean } | { refusal: Refusal };

export interface Shape {
  pageSize: number;
  pageCount: number;
  freePages: number;
  tables: number;
  /** It holds nothing that a user made, not even a view. */
  isBlank: boolean;
}

/** Pages of a file that differ from what is stored. They count from 1, in ascending order. */
export interface Change {
  shape: Shape;
  pages: number[];
}

/** Asks for a page of the tables that differ between two files. */
export interface Comparison {
  kind: "compare";
  file: string;
  earlierFile: string;
  timeoutMs: number;
  prefix?: string;
  cursor?: string;
  limit: number;
  namesOnly?: boolean;
}

export type Job =
  | Comparison
  /** Runs calls in order. It may stop early, leaving the rest to be sent again. */
  | { kind: "run"; file: string; calls: Call[] }
  /** Checks an uploaded file, and reports all of its pages as changed. */
  | { kind: "inspect"; file: string; timeoutMs: number };

export interface Reply {
  outcomes: Outcome[];
  change?: Change;
  /** The process holds so much memory that it should be replaced. */
  bloated?: boolean;
}

export type ToWorker = Job | { kind: "close"; file: string };

/** What the watchdog prints before it kills its process. */
export interface Verdict {
  limit: "time" | "memory" | "disk";
  /** Which call of the job was running. */
  call: number;
  /** Whether the job had begun to commit anything to the file. */
  committed: boolean;
}
