// A large write stages its rows over many commits, and meanwhile holds its primitive's lock.
// So a stage whose lock is free belongs to a write that broke off.
import { abandonStage } from "@/lib/history/heads";
import { loadLine } from "@/lib/history/lines";
import { primitiveCell } from "@/lib/store/queries/primitives";
import { selectAnyStagedLine, selectStagedHeads } from "@/lib/store/queries/stages";
import type { Lock, Writer } from "@/lib/store/store";
import type { App } from "@/lib/workspace/app";
import { exclusively, lineFor, unlessTaken } from "@/lib/workspace/locks";
import { changePrimitive, type HeadRow, loadHead } from "./rows";

/** Rolls back a write that met a stage, for `inTurn` to try it again. */
class NotItsTurn extends Error {
  override readonly name = "NotItsTurn";

  constructor(readonly head: HeadRow) {
    super(`a large write is changing the primitive ${head.id}`);
  }
}

function lockOf(id: string): string {
  return `stage ${id}`;
}

/** Whether this server knows of a large write. It does not know of the other servers'. */
export function isBusy(app: App, id: string): boolean {
  return lineFor(app, lockOf(id)) !== undefined;
}

/** Makes the primitive's other large writes wait until `work` ends. */
export function whileStaging<T>(
  app: App,
  id: string,
  work: (lock: Lock) => Promise<T>,
): Promise<T> {
  return exclusively(app, lockOf(id), work);
}

/** Only for the holder of the primitive's lock. */
export async function dropStage(
  tx: Writer,
  app: App,
  id: string,
  branch?: string,
): Promise<HeadRow> {
  const head = await loadHead(tx, id, branch);
  if (!(await loadLine(tx, head.line)).is_staged) return head;
  return changePrimitive(tx, app, id, { line: await abandonStage(tx, head.line) }, branch);
}

/** Loads a primitive in order to change its data. Call it `inTurn`. */
export async function loadForWriting(tx: Writer, id: string, branch?: string): Promise<HeadRow> {
  const head = await loadHead(tx, id, branch);
  if ((await loadLine(tx, head.line)).is_staged) throw new NotItsTurn(head);
  return head;
}

/** Makes a write once no large write is changing these primitives. It may be started again. */
export async function inTurn<T>(
  app: App,
  ids: readonly string[],
  write: () => Promise<T>,
): Promise<T> {
  for (;;) {
    for (const id of ids) if (isBusy(app, id)) await lineFor(app, lockOf(id));
    try {
      return await write();
    } catch (error) {
      if ((error as Error).name !== "NotItsTurn") throw error;
      const { id, branch } = (error as NotItsTurn).head;
      await (lineFor(app, lockOf(id)) ??
        whileStaging(app, id, () => app.store.write((tx) => dropStage(tx, app, id, branch))));
    }
  }
}

/** Frees the rows of large writes that a crash cut short, without waiting for the next write. */
export async function* dropBrokenStages(app: App): AsyncGenerator<void> {
  const heads = await app.store.read(async (tx) =>
    (await tx.one(selectAnyStagedLine, undefined)) ? tx.all(selectStagedHeads, undefined) : [],
  );
  for (const { id, branch } of heads) {
    yield await unlessTaken(app, lockOf(id), () =>
      app.store.write(async (tx) => {
        if (await tx.load(primitiveCell, id)) await dropStage(tx, app, id, branch ?? undefined);
      }),
    );
  }
}
