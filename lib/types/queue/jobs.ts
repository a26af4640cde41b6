import { RawJson } from "@/lib/core/raw-json";
import type { Value } from "@/lib/history/view";
import type { Change } from "@/lib/workspace/audit";
import type { Clock, LeaseTerm } from "./clock";
import type { Job, JobState } from "./schemas";

/** The place of a job that has not been saved yet. */
export const NO_PLACE = "";

export interface Lease extends LeaseTerm {
  /** The part of the receipt that cannot be guessed. */
  secret: string;
}

export interface StoredJob {
  id: string;
  /** Its age among the primitive's jobs. Unlike its id, this does not depend on any clock. */
  serial: number;
  state: JobState;
  /** Its run in the index of the state in which it was last saved. */
  place: string;
  priority: number;
  attempts: number;
  max_attempts: number;
  available_at: number;
  created_at: number;
  last_error: string | null;
  dedup_key: string | null;
  /** It outlasts its term: a receipt is good until the job is delivered again. */
  lease: Lease | null;
  bodyBytes: number;
  /** Null if the body is large, and so has a record of its own. */
  body: string | null;
}

function textOrNull(text: string | null): string {
  return text === null ? "null" : JSON.stringify(text);
}

/** A JSON list. `JSON.stringify` takes several times as long over it. */
export function encodeJob(job: StoredJob, place: string): string {
  const { lease } = job;
  return (
    `[${job.serial},"${job.state}","${place}",${job.priority},${job.attempts},${job.max_attempts},` +
    `${job.available_at},${job.created_at},${textOrNull(job.last_error)},${textOrNull(job.dedup_key)},` +
    `${lease && `[${lease.era},${lease.expires_at},"${lease.secret}"]`},${job.bodyBytes}]`
  );
}

export function decodeJob(id: string, { meta, body }: Value): StoredJob {
  const fields = JSON.parse(meta);
  const lease = fields[10];
  return {
    id,
    serial: fields[0],
    state: fields[1],
    place: fields[2],
    priority: fields[3],
    attempts: fields[4],
    max_attempts: fields[5],
    available_at: fields[6],
    created_at: fields[7],
    last_error: fields[8],
    dedup_key: fields[9],
    lease: lease && { era: lease[0], expires_at: lease[1], secret: lease[2] },
    bodyBytes: fields[11],
    body: body as string | null,
  };
}

/** What it adds to the primitive's `size_bytes`. */
export function sizeOf(job: StoredJob | undefined): number {
  if (!job) return 0;
  const notes = (job.dedup_key ?? "") + (job.last_error ?? "");
  return job.bodyBytes + (notes ? Buffer.byteLength(notes) : 0);
}

export function isOutOfAttempts(job: StoredJob): boolean {
  return job.attempts >= job.max_attempts;
}

/** The job as it is now. Its record lags when a delay or a lease has ended since it was saved. */
export async function asOf(clock: Clock, job: StoredJob): Promise<StoredJob> {
  const { state, lease } = job;
  if (state === "delayed" && job.available_at <= clock.now) return { ...job, state: "ready" };
  if (state !== "leased" || !lease || clock.isHeld(lease)) return job;
  if ((await clock.stateAfter(lease, isOutOfAttempts(job))) === "dead") {
    return { ...job, state: "dead", lease: null, last_error: "the lease ran out" };
  }
  if (lease.era < clock.era) return { ...job, state: "ready", lease: null };
  return { ...job, state: "ready", available_at: lease.expires_at };
}

export function describeJob(queue: string, job: StoredJob, body: string | undefined): Job {
  return {
    id: job.id,
    queue,
    body: body === undefined ? undefined : new RawJson(body),
    state: job.state,
    priority: job.priority,
    attempts: job.attempts,
    max_attempts: job.max_attempts,
    available_at: job.available_at,
    created_at: job.created_at,
    last_error: job.last_error,
    dedup_key: job.dedup_key ?? undefined,
    lease_expires_at: job.state === "leased" ? job.lease?.expires_at : undefined,
  };
}

/** The audit entry of a write, unless it changed no job. */
export function changeOf(queue: string, ids: readonly string[]): Change | undefined {
  return ids.length > 0 ? { targets: [queue, ...ids] } : undefined;
}
