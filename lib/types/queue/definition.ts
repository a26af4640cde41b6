import type { TypeDefinition } from "@/lib/primitives/type-definition";
import { startEra } from "./clock";
import { countPendingJobs } from "./read";

export const queue: TypeDefinition = {
  name: "queue",
  readTool: "queue_receive",
  countItems: countPendingJobs,
  afterFork: startEra,
  afterRestore: startEra,
};
