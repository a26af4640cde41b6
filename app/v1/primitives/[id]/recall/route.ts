import { dataRead } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { recall } from "@/lib/types/memory/recall";
import { Recall, RecallAnswer } from "@/lib/types/memory/schemas";

export const POST = route({
  summary: "Find the memories that best fit a question or a vector",
  action: "memory.recall",
  access: dataRead("memory", "memory_recall"),
  body: Recall,
  response: RecallAnswer,
  handle: (ctx, { body }) => recall(ctx, body),
});
