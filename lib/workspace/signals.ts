import { EventEmitter } from "node:events";
import type { Writer } from "@/lib/store/store";
import { type App, defineService } from "./app";

/** The topic on which any change of a key is announced. A primitive's topic is its id. */
export const ACCESS_TOPIC = "access";

const emitter = defineService("signals", () => new EventEmitter().setMaxListeners(0));

/** Wakes a topic's listeners once the write commits. They read the store to learn what changed. */
export function announce(tx: Writer, app: App, topic: string): void {
  tx.afterCommit(() => emitter(app).emit(topic));
}

export function announceAccessChange(tx: Writer, app: App): void {
  announce(tx, app, ACCESS_TOPIC);
}

/** Returns how to stop listening. The listener must not throw. */
export function listen(app: App, topics: readonly string[], listener: () => void): () => void {
  for (const topic of topics) emitter(app).on(topic, listener);
  return () => {
    for (const topic of topics) emitter(app).off(topic, listener);
  };
}
