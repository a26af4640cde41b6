import { Readable } from "node:stream";
import type { EventSink } from "@/lib/primitives/time-travel/watch/watch";
import type { App } from "@/lib/workspace/app";
import { errorReply, Reply } from "./reply";

/** Starts its producer at the first read. */
class EventStream extends Readable implements EventSink {
  isFull = false;
  private onRead: (() => void) | undefined;

  constructor(produce: (stream: EventStream) => void) {
    super();
    this.onRead = () => produce(this);
    this.once("close", () => this.onRead?.());
  }

  write(events: Buffer | string): void {
    if (!this.push(events)) this.isFull = true;
  }

  async drained(): Promise<void> {
    if (this.destroyed || !this.isFull) return;
    await new Promise<void>((resolve) => {
      this.onRead = resolve;
    });
  }

  override _read(): void {
    const { onRead } = this;
    this.onRead = undefined;
    this.isFull = false;
    onRead?.();
  }
}

/** Server-sent events, made only as fast as they are read. A failure is the last event. */
export function eventStreamReply(app: App, produce: (sink: EventSink) => Promise<void>): Reply {
  const body = new EventStream((stream) => {
    if (stream.destroyed) return;
    produce(stream)
      .catch((error) => stream.write(`event: error\ndata: ${errorReply(app, error).body}\n\n`))
      .finally(() => stream.push(null));
  });
  const headers = {
    "content-type": "text/event-stream",
    // Proxies must pass each event on at once.
    "cache-control": "no-store, no-transform",
    "x-accel-buffering": "no",
  };
  return new Reply(200, headers, body);
}
