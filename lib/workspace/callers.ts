import { hash, randomBytes } from "node:crypto";
import { ApiError } from "@/lib/core/errors";
import { TOOLS, type Tool } from "@/lib/core/tools";
import { selectApiKey, selectApiKeyByHash } from "@/lib/store/queries/api-keys";
import type { ApiKeyRow } from "@/lib/store/schema/workspace";
import type { Cell, Reader, Writer, WriteScope } from "@/lib/store/store";
import type { App } from "./app";
import type { ApiKeyInfo } from "./schemas";
import { writeThroughGate } from "./write-gate";

/** The key behind a request. An account key has no group; null `tools` means all. */
export type Caller = ApiKeyInfo;

/** Who is doing what. Every operation takes one. */
export interface Context {
  app: App;
  caller: Caller;
  /** The name that the audit log gives it, such as `kv.set`. */
  action: string;
  /** Set if the request has an `Idempotency-Key`: stores its answer in the write that earns it. */
  remember?(tx: Writer, answer: unknown): Promise<void>;
}

/** For what the server does by itself, such as a scheduled checkpoint. */
export function asServer(app: App, action: string): Context {
  const caller: Caller = {
    id: "server",
    name: "server",
    prefix: "",
    group: null,
    tools: null,
    disabled: false,
    created_at: 0,
    expires_at: null,
    last_used_at: null,
  };
  return { app, caller, action };
}

export function newSecret(): string {
  return randomBytes(30).toString("base64url");
}

/** Secrets are long and random, so a fast hash is enough. */
export function hashSecret(secret: string): string {
  return hash("sha256", secret, "base64url");
}

export function describeApiKey(row: ApiKeyRow): ApiKeyInfo {
  return {
    id: row.id,
    name: row.name,
    prefix: row.prefix,
    group: row.group_name,
    tools: row.tools === null ? null : JSON.parse(row.tools),
    disabled: row.disabled === 1,
    created_at: row.created_at,
    expires_at: row.expires_at,
    last_used_at: row.last_used_at,
  };
}

/** Far longer than the secrets that this server makes. */
const MAX_CACHED_SECRET_CHARS = 200;

const callerBySecret: Cell<string, Caller | undefined> = {
  name: "caller by secret",
  outlivesCommits: true,
  load: (tx, secret) =>
    tx
      .one(selectApiKeyByHash, { hash: hashSecret(secret) })
      .then((row) => row && describeApiKey(row)),
};

const callerById: Cell<string, Caller | undefined> = {
  name: "caller by id",
  outlivesCommits: true,
  load: (tx, id) => tx.one(selectApiKey, { id }).then((row) => row && describeApiKey(row)),
};

function requireUsable(caller: Caller | undefined, now: number): Caller {
  if (!caller) throw new ApiError("unauthorized", "the API key is unknown or has been revoked");
  if (caller.disabled) throw new ApiError("unauthorized", "the API key is disabled");
  if (caller.expires_at !== null && caller.expires_at <= now) {
    throw new ApiError("unauthorized", "the API key has expired");
  }
  return caller;
}

export async function callerOfSecret(tx: Reader, secret: string, now: number): Promise<Caller> {
  const isShort = secret.length <= MAX_CACHED_SECRET_CHARS;
  const caller = await (isShort
    ? tx.load(callerBySecret, secret)
    : callerBySecret.load(tx, secret));
  return requireUsable(caller, now);
}

/** The key as it is now. Fails with 401 if it can no longer be used. */
export async function callerOfId(tx: Reader, id: string, now: number): Promise<Caller> {
  return requireUsable(await tx.load(callerById, id), now);
}

/** While a body arrives, its key may die, or its group's name may pass to another group. */
export async function confirmCaller(tx: Reader, { app, caller }: Context): Promise<void> {
  if (requireUsable(await tx.load(callerById, caller.id), app.now()).group === caller.group) return;
  throw new ApiError("conflict", "this key's group was renamed during the call; try again");
}

/** A write for a caller who is still allowed in. */
export function writeAs<T>(
  ctx: Context,
  work: (tx: Writer) => Promise<T>,
  scope?: WriteScope,
): Promise<T> {
  const confirmAndWork = async (tx: Writer): Promise<T> => {
    await confirmCaller(tx, ctx);
    return await work(tx);
  };
  return writeThroughGate(ctx, confirmAndWork, scope);
}

/** A write whose result is the request's whole answer, so that a repeat can be given it again. */
export function writeAnswer<T>(
  ctx: Context,
  work: (tx: Writer) => Promise<T>,
  scope?: WriteScope,
): Promise<T> {
  const { remember } = ctx;
  if (!remember) return writeAs(ctx, work, scope);
  const workAndRemember = async (tx: Writer): Promise<T> => {
    const answer = await work(tx);
    await remember(tx, answer);
    return answer;
  };
  return writeAs(ctx, workAndRemember, scope);
}

/** For a write whose result is only part of the answer. Its caller does the remembering. */
export function partOf<Ctx extends Context>(ctx: Ctx): Ctx {
  return ctx.remember ? { ...ctx, remember: undefined } : ctx;
}

export function isAccount(caller: Caller): boolean {
  return caller.group === null;
}

export function reaches(caller: Caller, group: string): boolean {
  return caller.group === null || caller.group === group;
}

export function hasTool(caller: Caller, tool: Tool): boolean {
  return caller.tools === null || caller.tools.includes(tool);
}

export function withoutTool(caller: Caller, tool: Tool | undefined): Caller {
  if (!tool) return caller;
  return { ...caller, tools: (caller.tools ?? TOOLS).filter((own) => own !== tool) };
}

export function requireAccount(caller: Caller): void {
  if (!isAccount(caller)) throw new ApiError("forbidden", "this needs an account key");
}

export function requireTools(caller: Caller, tools: readonly Tool[]): void {
  const missing = tools.find((tool) => !hasTool(caller, tool));
  if (missing) throw new ApiError("forbidden", `this key lacks the tool "${missing}"`);
}

/** The answer is the same whether or not the other group exists. */
export function requireReach(
  caller: Caller,
  group: string,
  code: "forbidden" | "group_mismatch" = "forbidden",
): void {
  if (reaches(caller, group)) return;
  throw new ApiError(code, `group: this key is limited to the group "${caller.group}"`);
}
