import {
  selectGroupsDueForCheckpoint,
  selectSurplusCheckpoints,
} from "@/lib/store/queries/checkpoints";
import { groupCell } from "@/lib/store/queries/groups";
import type { Writer } from "@/lib/store/store";
import type { App } from "@/lib/workspace/app";
import { asServer } from "@/lib/workspace/callers";
import { checkpointsKept } from "@/lib/workspace/groups";
import { loadWorkspace } from "@/lib/workspace/plans";
import { addCheckpoint, removeCheckpoint } from "./checkpoints";

async function takeIfDue(tx: Writer, app: App, name: string): Promise<void> {
  const now = app.now();
  const group = await tx.load(groupCell, name);
  if (!group?.checkpoint_every_ms || (group.next_checkpoint_at ?? now) > now) return;
  // Counted from now, so that time spent stopped is not made up for in a burst.
  tx.stage(groupCell, name, { ...group, next_checkpoint_at: now + group.checkpoint_every_ms });
  if ((await loadWorkspace(tx)).plan === "starter") return;

  await addCheckpoint(tx, asServer(app, "checkpoint.create"), {
    group_name: name,
    name: null,
    made_by: "schedule",
  });
  const surplus = { group: name, keep: checkpointsKept(group) };
  for (const checkpoint of await tx.all(selectSurplusCheckpoints, surplus)) {
    await removeCheckpoint(tx, asServer(app, "checkpoint.delete"), checkpoint);
  }
}

export async function* takeScheduledCheckpoints(app: App): AsyncGenerator<void> {
  const due = await app.store.read((tx) =>
    tx.all(selectGroupsDueForCheckpoint, { now: app.now() }),
  );
  for (const { name } of due) yield await app.store.write((tx) => takeIfDue(tx, app, name));
}
