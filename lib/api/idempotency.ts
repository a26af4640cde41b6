import { createHash } from "node:crypto";
import { PassThrough, pipeline, type Readable } from "node:stream";
import { ApiError } from "@/lib/core/errors";
import { RawJson, stringifyJson } from "@/lib/core/json";
import { IDEMPOTENCY_LIFETIME_MS, MAX_IDEMPOTENCY_KEY_CHARS } from "@/lib/core/limits";
import { chunksOf } from "@/lib/primitives/upload";
import {
  deleteExpiredAnswer,
  saveRememberedAnswer,
  selectExpiredAnswers,
  selectRememberedAnswer,
} from "@/lib/store/queries/remembered-answers";
import type { Writer } from "@/lib/store/store";
import type { App } from "@/lib/workspace/app";
import { exclusively } from "@/lib/workspace/locks";
import type { Admission } from "./access";
import type { Input, RouteDefinition } from "./definition";
import { jsonReply, Reply } from "./reply";

type AnyInput = Input<unknown, unknown, unknown>;

/** A hash of what a request asks for. An upload is added to it as it is read. */
class Fingerprint {
  private readonly hash = createHash("sha256");

  constructor(
    { summary }: RouteDefinition,
    ctx: Admission,
    { params, query, json = {} }: AnyInput,
  ) {
    this.hash.update(
      stringifyJson([summary, ctx.primitive?.id, ctx.snapshot, params, query, json]),
    );
  }

  through(upload: Readable): Readable {
    const hashing = new PassThrough({
      transform: (chunk, _encoding, done) => done(null, this.hash.update(chunk) && chunk),
    });
    // Unlike `pipe`, it notices a caller who has already left. The reader hears of any failure.
    return pipeline(upload, hashing, () => {});
  }

  get digest(): string {
    return this.hash.copy().digest("base64url");
  }
}

/**
 * Handles a request that has an `Idempotency-Key` at most once. The handler's write stores its
 * result in the same commit, through `ctx.remember`, so that result must be the route's answer.
 */
export function handleOnce(
  definition: RouteDefinition,
  ctx: Admission,
  input: AnyInput,
  key: string,
): Promise<Reply> {
  if (key === "" || key.length > MAX_IDEMPOTENCY_KEY_CHARS) {
    throw new ApiError(
      "invalid_request",
      `Idempotency-Key: must be 1 to ${MAX_IDEMPOTENCY_KEY_CHARS} characters`,
    );
  }
  const { app } = ctx;
  const { status = 200 } = definition;
  const id = { api_key: ctx.caller.id, idempotency_key: key };
  const fingerprint = new Fingerprint(definition, ctx, input);
  const stream = (): Readable => fingerprint.through(input.request.stream());
  let remembered: string | undefined;

  async function remember(tx: Writer, result: unknown): Promise<void> {
    const answer = stringifyJson(result);
    const now = app.now();
    const expires_at = now + IDEMPOTENCY_LIFETIME_MS;
    const row = { ...id, fingerprint: fingerprint.digest, expires_at, answer, now };
    // Only a server that was cut off, and so lost its lock, can find an answer in the way.
    if ((await tx.run(saveRememberedAnswer, row)) === 0) {
      throw new ApiError("unavailable", "another server took this request first; try again");
    }
    tx.afterCommit(() => {
      remembered = answer;
    });
  }

  async function first(): Promise<Reply> {
    const isUpload = definition.body === "bytes";
    const request = isUpload
      ? Object.assign(Object.create(input.request), { stream })
      : input.request;
    const answer = await definition.handle({ ...ctx, remember }, { ...input, request });
    // A call that found nothing to change has made no write to be remembered with.
    if (remembered === undefined)
      await app.store.write((tx) =>
        remember(tx, answer instanceof Reply ? new RawJson(answer.body as string) : answer),
      );
    return jsonReply(status, new RawJson(remembered as string));
  }

  // A repeat that arrives while the first is still running waits for it.
  return exclusively(app, `answer ${id.api_key} ${key}`, async () => {
    const earlier = await app.store.read((tx) =>
      tx.one(selectRememberedAnswer, { ...id, now: app.now() }),
    );
    if (!earlier) return first();
    await definition.admitRepeat?.(ctx, input);
    if (definition.body === "bytes") {
      for await (const _ of chunksOf({ size: 0, stream }, Number.POSITIVE_INFINITY));
    }
    if (earlier.fingerprint !== fingerprint.digest) {
      throw new ApiError("conflict", "Idempotency-Key: was already used with another path or body");
    }
    return jsonReply(status, new RawJson(earlier.answer), { "idempotent-replayed": "true" });
  });
}

export async function* forgetOldAnswers(app: App): AsyncGenerator<void> {
  for (const now = app.now(); ; ) {
    const expired = await app.store.read((tx) => tx.all(selectExpiredAnswers, { now }));
    if (expired.length === 0) return;
    yield await app.store.write(async (tx) => {
      for (const id of expired) await tx.run(deleteExpiredAnswer, { ...id, now });
    });
  }
}

export function takesIdempotencyKey(
  { access, idempotent }: RouteDefinition,
  method: string,
): boolean {
  return method === "POST" && (idempotent ?? Boolean(access.isDataCall && !access.readsSnapshots));
}
