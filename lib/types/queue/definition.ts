import { diffInOneRead } from "@/lib/primitives/time-travel/diff";
import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { startEra } from "./clock";
import { jobDifferences } from "./diff";
import { countPendingJobs } from "./read";

export const queue: TypeDefinition = {
  name: "queue",
  readTool: "queue_receive",
  listTools: ["queue_receive"],
  diff: (ctx, query) => diffInOneRead(ctx, query, jobDifferences),
  countItems: countPendingJobs,
  afterFork: startEra,
  afterRestore: startEra,
};
