import { Readable } from "node:stream";
import type { App } from "@/lib/workspace/app";
import { errorReply, Reply } from "./reply";

interface Message {
  id: number;
  data?: string;
}

function format({ id, data }: Message): string {
  return data === undefined ? `id: ${id}\n\n` : `id: ${id}\ndata: ${data}\n\n`;
}

/** Server-sent events, made only as fast as they are read. A failure is the last event. */
export function eventStreamReply(app: App, batches: AsyncIterable<Message[]>): Reply {
  async function* text(): AsyncGenerator<string> {
    try {
      for await (const messages of batches) yield messages.map(format).join("");
    } catch (error) {
      yield `event: error\ndata: ${errorReply(app, error).body}\n\n`;
    }
  }
  const headers = {
    "content-type": "text/event-stream",
    // Proxies must pass each event on at once.
    "cache-control": "no-store, no-transform",
    "x-accel-buffering": "no",
  };
  return new Reply(200, headers, Readable.from(text(), { objectMode: false }));
}
