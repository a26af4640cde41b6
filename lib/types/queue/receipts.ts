import { randomBytes } from "node:crypto";
import { FIRST_BACKOFF_MS, MAX_BACKOFF_MS } from "@/lib/core/limits";
import { writeData } from "@/lib/primitives/data";
import type { Draft } from "@/lib/primitives/draft";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import type { Change } from "@/lib/workspace/audit";
import type { Clock } from "./clock";
import { asOf, changeOf, isOutOfAttempts, type Lease, type StoredJob } from "./jobs";
import { type Move, QueueDraft } from "./queue-draft";
import type { Extend, Nack, Receipts } from "./schemas";

export function newLease({ era, now }: Clock, lengthMs: number): Lease {
  return { era, expires_at: now + lengthMs, secret: randomBytes(12).toString("base64url") };
}

export function receiptOf(id: string, { secret }: Lease): string {
  return `${id}.${secret}`;
}

function jobIdOf(receipt: string): string {
  return receipt.slice(0, receipt.indexOf("."));
}

/** `next` says what becomes of a job whose receipt is good; without it, the job is done. */
async function applyToReceipts(
  draft: Draft,
  name: string,
  receipts: readonly string[],
  next?: (job: StoredJob, lease: Lease) => StoredJob,
): Promise<Receipts> {
  const queue = await QueueDraft.open(draft, name);
  const answer: Receipts = { ok: [], stale: [] };
  const moves: Move[] = [];
  // A receipt that is given twice counts once.
  const distinct = [...new Set(receipts)];
  const jobs = await queue.jobs(distinct.map(jobIdOf), next ? "whole" : "meta");
  const saved = new Map(jobs.map((job) => [job.id, job]));
  for (const receipt of distinct) {
    const from = saved.get(jobIdOf(receipt));
    const job = from && (await asOf(queue.clock, from));
    if (job?.lease?.era === queue.clock.era && receipt === receiptOf(job.id, job.lease)) {
      answer.ok.push(receipt);
      moves.push({ from, to: next?.(job, job.lease) });
    } else {
      answer.stale.push(receipt);
    }
  }
  await queue.apply(moves);
  return answer;
}

export function applyAck(draft: Draft, name: string, receipts: string[]): Promise<Receipts> {
  return applyToReceipts(draft, name, receipts);
}

function backoffMs(attempts: number): number {
  return Math.min(FIRST_BACKOFF_MS * 2 ** (attempts - 1), MAX_BACKOFF_MS);
}

function applyNack(draft: Draft, name: string, input: Nack): Promise<Receipts> {
  return applyToReceipts(draft, name, input.receipts, (job) => {
    const failed = { ...job, lease: null, last_error: input.error ?? job.last_error };
    if (isOutOfAttempts(job)) return { ...failed, state: "dead" };
    const delay = input.delay ?? backoffMs(job.attempts);
    return { ...failed, state: delay > 0 ? "delayed" : "ready", available_at: draft.now + delay };
  });
}

function applyExtend(draft: Draft, name: string, input: Extend): Promise<Receipts> {
  return applyToReceipts(draft, name, input.receipts, (job, lease) => ({
    ...job,
    state: "leased",
    lease: { ...lease, expires_at: draft.now + input.lease },
  }));
}

export function changeOfReceipts(name: string, { ok }: Receipts): Change | undefined {
  return changeOf(name, ok.map(jobIdOf));
}

function writeReceipts(
  ctx: PrimitiveContext,
  name: string,
  work: (draft: Draft) => Promise<Receipts>,
): Promise<Receipts> {
  return writeData(ctx, (result) => changeOfReceipts(name, result), work);
}

export function ackJobs(
  ctx: PrimitiveContext,
  name: string,
  receipts: string[],
): Promise<Receipts> {
  return writeReceipts(ctx, name, (draft) => applyAck(draft, name, receipts));
}

export function nackJobs(ctx: PrimitiveContext, name: string, input: Nack): Promise<Receipts> {
  return writeReceipts(ctx, name, (draft) => applyNack(draft, name, input));
}

export function extendLeases(
  ctx: PrimitiveContext,
  name: string,
  input: Extend,
): Promise<Receipts> {
  return writeReceipts(ctx, name, (draft) => applyExtend(draft, name, input));
}
