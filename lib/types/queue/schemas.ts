import { z } from "zod";
import {
  batchOf,
  duration,
  name,
  queryInteger,
  rawJson,
  refuse,
  timestamp,
} from "@/lib/core/fields";
import {
  DEFAULT_JOB_ATTEMPTS,
  DEFAULT_LEASE_MS,
  MAX_BATCH_ITEMS,
  MAX_DEDUP_KEY_CHARS,
  MAX_JOB_ATTEMPTS,
  MAX_JOB_BODY_BYTES,
  MAX_JOB_DELAY_MS,
  MAX_JOB_ERROR_CHARS,
  MAX_LEASE_MS,
  MAX_RECEIVE_WAIT_MS,
  MIN_LEASE_MS,
} from "@/lib/core/limits";
import { keyCursor, pageLimit, plainCursor } from "@/lib/core/pages";

const MAX_TOKEN_CHARS = 200;

const body = rawJson(MAX_JOB_BODY_BYTES);
const delay = duration(0, MAX_JOB_DELAY_MS);
const lease = duration(MIN_LEASE_MS, MAX_LEASE_MS)
  .nullish()
  .transform((length) => length ?? DEFAULT_LEASE_MS)
  .describe("How long the jobs are held from now. Default 30s.");

/** An id or a receipt. One of the wrong form is not refused; it matches no job. */
const token = z
  .string()
  .min(1, "must not be empty")
  .max(MAX_TOKEN_CHARS)
  .regex(/^\P{Cc}*$/u, "must not contain control characters");

export const JobState = z.enum(["delayed", "ready", "leased", "dead"]);
export type JobState = z.infer<typeof JobState>;

export const Job = z.object({
  id: z.string(),
  queue: z.string(),
  body: body.optional().describe("Any JSON."),
  state: JobState,
  priority: z.int(),
  attempts: z.int(),
  max_attempts: z.int(),
  available_at: timestamp,
  created_at: timestamp,
  last_error: z.string().nullable(),
  dedup_key: z.string().optional(),
  lease_expires_at: timestamp.optional().describe("Only while the job is leased."),
  receipt: z.string().optional().describe("Only in the answer to a receive."),
  deduplicated: z.literal(true).optional().describe("A send found this job and made no new one."),
});
export type Job = z.infer<typeof Job>;

export const Jobs = z.object({ data: z.array(Job) });

export const QueueInfo = z.object({
  name: z.string(),
  delayed: z.int(),
  ready: z.int(),
  leased: z.int(),
  dead: z.int(),
});
export type QueueInfo = z.infer<typeof QueueInfo>;

export const QueueParams = z.object({ queue: name });
export const JobParams = QueueParams.extend({ job: token });

const NewJob = z.strictObject({
  body: body.transform(({ text }, context) =>
    Buffer.byteLength(text) > MAX_JOB_BODY_BYTES
      ? refuse(context, `must be at most ${MAX_JOB_BODY_BYTES} bytes`, "payload_too_large")
      : text,
  ),
  delay: delay.nullish(),
  priority: z.int32().nullish().describe("Higher is delivered first. Default 0."),
  max_attempts: z
    .int()
    .min(1)
    .max(MAX_JOB_ATTEMPTS)
    .nullish()
    .describe(`Default ${DEFAULT_JOB_ATTEMPTS}.`),
  dedup_key: z
    .string()
    .min(1, "must not be empty")
    .max(MAX_DEDUP_KEY_CHARS)
    .nullish()
    .describe("While a job with this key is delayed, ready or leased, no new one is made."),
});
export type NewJob = z.infer<typeof NewJob>;

export const Send = z.strictObject({ jobs: batchOf(NewJob) });

export const Receive = z.strictObject({
  max: z
    .int()
    .min(1)
    .max(MAX_BATCH_ITEMS)
    .nullish()
    .transform((max) => max ?? 1),
  lease,
  wait: duration(0, MAX_RECEIVE_WAIT_MS).nullish().describe("How long to wait for a first job."),
});
export type Receive = z.infer<typeof Receive>;

export const Ack = z.strictObject({ receipts: batchOf(token) });

export const Nack = Ack.extend({
  delay: delay.nullish().describe("Default: 1s, doubled by each further attempt, up to 1h."),
  error: z.string().max(MAX_JOB_ERROR_CHARS).nullish(),
});
export type Nack = z.infer<typeof Nack>;

export const Extend = Ack.extend({ lease });
export type Extend = z.infer<typeof Extend>;

export const Receipts = z.object({ ok: z.array(z.string()), stale: z.array(z.string()) });
export type Receipts = z.infer<typeof Receipts>;

export const ListQueues = z.strictObject({
  limit: pageLimit(),
  cursor: plainCursor(/^[a-z0-9._-]+$/),
});
export type ListQueues = z.infer<typeof ListQueues>;

export const ListJobs = z.strictObject({
  state: JobState.optional(),
  max_body_bytes: queryInteger
    .pipe(z.int().nonnegative())
    .optional()
    .describe("A larger body is left out."),
  limit: pageLimit(),
  cursor: keyCursor,
});
export type ListJobs = z.infer<typeof ListJobs>;

export const Redrive = z.strictObject({
  ids: batchOf(token).nullish().describe("Default: every dead job."),
});

export const Redriven = z.object({ redriven: z.int() });
export const DeletedJob = z.object({ deleted: z.boolean() });
export const DeletedJobs = z.object({ deleted: z.int() });
