import { abandonStage } from "@/lib/history/heads";
import { loadLine } from "@/lib/history/lines";
import type { Writer } from "@/lib/store/store";
import { type App, defineService } from "@/lib/workspace/app";
import { changePrimitive, type HeadRow, loadHead } from "./rows";

/** The large writes under way, by primitive. Each promise resolves when its write ends. */
const largeWrites = defineService("large writes", () => new Map<string, Promise<unknown>>());

export function isBusy(app: App, id: string): boolean {
  return largeWrites(app).has(id);
}

/** Starts a write once no large write is changing any of these primitives. */
export async function inTurn<T>(
  app: App,
  ids: readonly string[],
  write: () => Promise<T>,
): Promise<T> {
  for (;;) {
    const busy = ids.find((id) => isBusy(app, id));
    if (busy === undefined) return write();
    await largeWrites(app).get(busy);
  }
}

/** Makes the primitive's other writes wait until `work` ends. */
export function alone<T>(app: App, id: string, work: () => Promise<T>): Promise<T> {
  return inTurn(app, [id], () => {
    const result = work().finally(() => largeWrites(app).delete(id));
    largeWrites(app).set(id, Promise.allSettled([result]));
    return result;
  });
}

/** Loads a primitive whose turn has come, first leaving behind any large write that broke off. */
export async function loadForWriting(
  tx: Writer,
  app: App,
  id: string,
  branch?: string,
): Promise<HeadRow> {
  const primitive = await loadHead(tx, id, branch);
  if (!(await loadLine(tx, primitive.line)).is_staged) return primitive;
  return changePrimitive(tx, app, id, { line: await abandonStage(tx, primitive.line) }, branch);
}
