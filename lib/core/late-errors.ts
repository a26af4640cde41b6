import type { EventEmitter } from "node:events";

function ignore(): void {}

/**
 * For an emitter that can fail while nobody listens, which would end the process. Whoever is using
 * it still hears of a failure. Node itself leaves a socket so, once an answer has come early.
 */
export function ignoreLateErrors<Emitter extends EventEmitter>(emitter: Emitter): Emitter {
  return emitter.off("error", ignore).on("error", ignore);
}
