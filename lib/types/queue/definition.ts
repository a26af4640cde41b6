import { TYPE_TOOLS } from "@/lib/core/type-tools";
import { diffInOneRead } from "@/lib/primitives/time-travel/diff";
import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { startEra } from "./clock";
import { jobDifferences } from "./diff";
import { countPendingJobs } from "./read";

export const queue: TypeDefinition = {
  name: "queue",
  ...TYPE_TOOLS.queue,
  diff: (ctx, query) => diffInOneRead(ctx, query, jobDifferences),
  countItems: countPendingJobs,
  afterFork: startEra,
  afterRestore: startEra,
};
