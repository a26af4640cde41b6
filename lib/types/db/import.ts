import { MAX_SQL_TIMEOUT_MS } from "@/lib/core/limits";
import type { Draft } from "@/lib/primitives/draft";
import type { SlicedWork } from "@/lib/primitives/large-write";
import type { ImportJob } from "@/lib/primitives/type-definition";
import type { Change } from "./engine/protocol";
import { readRoot, storeCommit } from "./pages";
import { runJob } from "./pool";
import { Replica } from "./replica";

export async function importDatabase({
  app,
  primitive,
  path,
}: ImportJob): Promise<SlicedWork<Draft>> {
  const job = { kind: "inspect", file: path, timeoutMs: MAX_SQL_TIMEOUT_MS } as const;
  const { change } = await runJob(app, primitive, job);
  const commit = new Replica(path).commit(change as Change);
  return async function* (draft) {
    return yield* storeCommit(draft, await readRoot(draft.head), commit);
  };
}
