import { EventEmitter } from "node:events";
import { SECOND_MS } from "@/lib/core/limits";
import type { Writer } from "@/lib/store/store";
import { type App, defineService } from "./app";

/** The topic on which any change of a key is announced. A primitive's topic is its id. */
export const ACCESS_TOPIC = "access";

/** The most time that a notification lost between servers can cost. */
const WAKE_ALL_EVERY_MS = 3 * SECOND_MS;

const emitter = defineService("signals", ({ store: { peers } }) => {
  const topics = new EventEmitter().setMaxListeners(0);
  if (peers) {
    peers.listen((topic) => topics.emit(topic));
    setInterval(() => {
      for (const topic of topics.eventNames()) topics.emit(topic);
    }, WAKE_ALL_EVERY_MS).unref();
  }
  return topics;
});

/**
 * Wakes a topic's listeners, on every server, once the write commits. They read the store to
 * learn what changed, which may be nothing.
 */
export function announce(tx: Writer, app: App, topic: string): void {
  tx.afterCommit(() => {
    emitter(app).emit(topic);
    app.store.peers?.tell(topic);
  });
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
