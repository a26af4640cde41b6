import { removePrimitive } from "@/lib/primitives/delete";
import { selectExpiredPrimitive } from "@/lib/store/queries/primitives";
import type { App } from "@/lib/workspace/app";
import { asServer } from "@/lib/workspace/callers";

export async function* deleteExpiredForks(app: App): AsyncGenerator<void> {
  const due = { now: app.now() };
  while (await app.store.read((tx) => tx.one(selectExpiredPrimitive, due))) {
    yield await app.store.write(async (tx) => {
      const fork = await tx.one(selectExpiredPrimitive, due);
      if (fork) await removePrimitive(tx, asServer(app, "primitive.delete"), fork);
    });
  }
}
