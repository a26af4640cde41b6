import { dataCall, dataRead } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { listMemories } from "@/lib/types/memory/read";
import { remember } from "@/lib/types/memory/remember";
import { ListMemories, Memories, MemoryPage, Remember } from "@/lib/types/memory/schemas";

export const GET = route({
  summary: "List memories in the order written",
  action: "memory.list",
  access: dataRead("memory", "memory_recall"),
  query: ListMemories,
  response: MemoryPage,
  handle: (ctx, { query }) => listMemories(ctx, query),
});

export const POST = route({
  summary: "Store memories",
  action: "memory.remember",
  access: dataCall("memory", "memory_remember"),
  body: Remember,
  response: Memories,
  handle: (ctx, { body }) => remember(ctx, body),
});
