import { dataCall } from "@/lib/api/access";
import { route } from "@/lib/api/route";
import { forget } from "@/lib/types/memory/forget";
import { Forget, Forgotten } from "@/lib/types/memory/schemas";

export const POST = route({
  summary: "Forget memories by id or by filter",
  action: "memory.forget",
  access: dataCall("memory", "memory_forget"),
  body: Forget,
  response: Forgotten,
  handle: (ctx, { body }) => forget(ctx, body),
});
