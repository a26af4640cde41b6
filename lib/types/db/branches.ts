import { ApiError } from "@/lib/core/errors";
import { compareKeys } from "@/lib/core/key-order";
import { MAX_DB_BRANCHES } from "@/lib/core/limits";
import { Pace } from "@/lib/core/pace";
import { type Page, takePage } from "@/lib/core/pages";
import { closeHead, freeze } from "@/lib/history/heads";
import { createLine } from "@/lib/history/lines";
import { replaceData } from "@/lib/primitives/restore";
import {
  loadBranch,
  loadHead,
  loadPrimitive,
  type PrimitiveContext,
  requireUnpaused,
} from "@/lib/primitives/rows";
import { inTurn, loadForWriting } from "@/lib/primitives/turns";
import {
  deleteBranchRow,
  insertBranch,
  selectBranch,
  selectBranches,
} from "@/lib/store/queries/branches";
import type { BranchRow, PrimitiveRow } from "@/lib/store/schema/primitives";
import type { Writer } from "@/lib/store/store";
import type { App } from "@/lib/workspace/app";
import { recordAudit } from "@/lib/workspace/audit";
import { writeAnswer } from "@/lib/workspace/callers";
import { addToGroup, loadGroup } from "@/lib/workspace/groups";
import { loadRoom, requireRoom } from "@/lib/workspace/plans";
import { cacheKey, fileCache } from "./cache";
import { type BranchInfo, type CreateBranch, type ListBranches, MAIN_BRANCH } from "./schemas";

/** Main is the primitive's own head, which the lifecycle acts on. */
export function onBranch(ctx: PrimitiveContext, name: string): PrimitiveContext {
  return name === MAIN_BRANCH ? ctx : { ...ctx, branch: name };
}

function describeBranch({ name, source, created_at, size_bytes }: BranchRow): BranchInfo {
  return { name, from: source, created_at, size_bytes };
}

function describeMain({ created_at, size_bytes }: PrimitiveRow): BranchInfo {
  return { name: MAIN_BRANCH, from: null, created_at, size_bytes };
}

/** Like a fork, a branch shares its source's pages but counts towards caps at its full size. */
export function createBranch(ctx: PrimitiveContext, input: CreateBranch): Promise<BranchInfo> {
  const { name, from } = input;
  return writeAnswer(ctx, async (tx) => {
    const source = requireUnpaused(
      await loadHead(tx, ctx.primitive.id, onBranch(ctx, from).branch),
    );
    const { id: primitive, group_name, size_bytes } = source;
    if (name === MAIN_BRANCH || (await tx.one(selectBranch, { primitive, name }))) {
      throw new ApiError("already_exists", `name: this database already has a branch "${name}"`);
    }
    if ((await tx.all(selectBranches, { primitive })).length >= MAX_DB_BRANCHES) {
      throw new ApiError("quota_exceeded", `a database has at most ${MAX_DB_BRANCHES} branches`);
    }
    requireRoom(await loadRoom(tx, await loadGroup(tx, group_name)), size_bytes);
    const line = await createLine(tx, await freeze(tx, source.line));
    const branch = { primitive, name, source: from, created_at: ctx.app.now(), line, size_bytes };
    await tx.run(insertBranch, branch);
    await addToGroup(tx, group_name, { bytes: size_bytes });
    await recordAudit(tx, ctx, { primitive: source, targets: [name], status: 201 });
    return describeBranch(branch);
  });
}

export function listBranches(
  { app, primitive: { id } }: PrimitiveContext,
  { limit, cursor = "" }: ListBranches,
): Promise<Page<BranchInfo>> {
  return app.store.read(async (tx) => {
    const rows = await tx.all(selectBranches, { primitive: id });
    const branches = [describeMain(await loadPrimitive(tx, id)), ...rows.map(describeBranch)]
      .filter(({ name }) => name > cursor)
      .sort((left, right) => compareKeys(left.name, right.name));
    return takePage(branches, { limit, cursorOf: ({ name }) => name });
  });
}

/** Changes a branch other than main, once no large write is under way on it. */
function changeBranch<T>(
  ctx: PrimitiveContext,
  name: string,
  change: (tx: Writer, primitive: PrimitiveRow, branch: BranchRow) => Promise<T>,
): Promise<T> {
  if (name === MAIN_BRANCH) {
    throw new ApiError("invalid_request", 'the branch "main" cannot be deleted or promoted');
  }
  const { id } = ctx.primitive;
  return inTurn(ctx.app, [id], () =>
    writeAnswer(ctx, async (tx) => {
      const primitive = requireUnpaused(await loadForWriting(tx, id));
      await loadForWriting(tx, id, name);
      return change(tx, primitive, await loadBranch(tx, id, name));
    }),
  );
}

export function promoteBranch(ctx: PrimitiveContext, name: string): Promise<BranchInfo> {
  return changeBranch(ctx, name, async (tx, primitive, branch) => {
    await replaceData(
      tx,
      ctx,
      primitive,
      await freeze(tx, branch.line),
      { tools: ["db_branch", "db_execute"] },
      [name],
    );
    return describeMain(await loadPrimitive(tx, primitive.id));
  });
}

export function deleteBranch(ctx: PrimitiveContext, name: string): Promise<void> {
  return changeBranch(ctx, name, async (tx, primitive, branch) => {
    await removeBranch(tx, primitive, branch);
    await recordAudit(tx, ctx, { primitive, targets: [name], status: 204 });
    tx.afterCommit(() => fileCache(ctx.app).forget(cacheKey(primitive.id, name)));
  });
}

export async function removeBranches(tx: Writer, app: App, primitive: PrimitiveRow): Promise<void> {
  const pace = new Pace();
  for (const branch of await tx.all(selectBranches, { primitive: primitive.id })) {
    await removeBranch(tx, primitive, branch);
    await pace.breathe();
  }
  tx.afterCommit(() => fileCache(app).forget(cacheKey(primitive.id)));
}

async function removeBranch(tx: Writer, primitive: PrimitiveRow, branch: BranchRow): Promise<void> {
  await closeHead(tx, branch.line);
  await tx.run(deleteBranchRow, branch);
  await addToGroup(tx, primitive.group_name, { bytes: -branch.size_bytes });
}
