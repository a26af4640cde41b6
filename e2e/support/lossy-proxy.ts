import type { IncomingMessage } from "node:http";
import { onTestFinished } from "vitest";
import { badGateway, forward, startProxy } from "./proxy";
import type { TestServer } from "./server";

/** Stands before a server, at one address across its restarts, and loses answers on request. */
export async function lossyProxy(server: TestServer) {
  const state = {
    requests: [] as IncomingMessage[],
    /** This many calls are carried out, and then cut off before their answer. */
    answersToLose: 0,
    /** Calls get a gateway's error page while this is set. */
    isDown: false,
  };
  const losesAnswer = () => state.answersToLose > 0 && state.answersToLose-- > 0;
  const proxy = await startProxy((incoming, outgoing) => {
    state.requests.push(incoming);
    if (state.isDown) badGateway(outgoing);
    else forward(incoming, outgoing, server.url, losesAnswer);
  });
  onTestFinished(proxy.close);
  return Object.assign(state, proxy);
}
