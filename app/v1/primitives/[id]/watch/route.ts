import { eventStreamReply } from "@/lib/api/event-stream";
import { route } from "@/lib/api/route";
import { Watch, WatchEvent } from "@/lib/primitives/time-travel/schemas";
import { watch } from "@/lib/primitives/time-travel/watch/watch";

export const GET = route({
  summary: "Follow a primitive's changes as server-sent events",
  action: "primitive.watch",
  access: { caller: "key", primitive: "any", tools: (type) => type.listTools, isDataCall: true },
  query: Watch,
  headers: { "Last-Event-ID": "Resume after this event." },
  produces: "text/event-stream",
  event: WatchEvent,
  async handle(ctx, { query, request }) {
    const after = request.headers["last-event-id"] || query.after;
    return eventStreamReply(ctx.app, await watch(ctx, { ...query, after }, request.signal()));
  },
});
