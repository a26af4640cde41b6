import { dataCall, dataRead } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { editMemory } from "@/lib/types/memory/edit";
import { forgetOne } from "@/lib/types/memory/forget";
import { getMemory } from "@/lib/types/memory/read";
import {
  DeleteMemory,
  EditedMemory,
  EditMemory,
  ForgottenOne,
  Memory,
  MemoryParams,
} from "@/lib/types/memory/schemas";

export const GET = route({
  summary: "Get a memory",
  action: "memory.get",
  access: dataRead("memory", "memory_recall"),
  params: MemoryParams,
  response: Memory,
  handle: (ctx, { params }) => getMemory(ctx, params.memory),
});

export const PATCH = route({
  summary: "Change a memory",
  action: "memory.edit",
  access: dataCall("memory", "memory_remember"),
  params: MemoryParams,
  body: EditMemory,
  response: EditedMemory,
  handle: (ctx, { params, body }) => editMemory(ctx, params.memory, body),
});

export const DELETE = route({
  summary: "Forget a memory",
  action: "memory.forget",
  operation: "memory.delete",
  access: dataCall("memory", "memory_forget"),
  params: MemoryParams,
  query: DeleteMemory,
  response: ForgottenOne,
  handle: (ctx, { params, query }) => forgetOne(ctx, params.memory, query.if_version),
});
