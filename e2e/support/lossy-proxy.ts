import { once } from "node:events";
import { createServer, type IncomingMessage, request } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream";
import { onTestFinished } from "vitest";
import type { TestServer } from "./server";

/** Stands before a server, at one address across its restarts, and loses answers on request. */
export async function lossyProxy(server: TestServer) {
  const state = {
    url: "",
    requests: [] as IncomingMessage[],
    /** This many calls are carried out, and then cut off before their answer. */
    answersToLose: 0,
    /** Calls get a gateway's error page while this is set. */
    isDown: false,
    cutConnections: () => proxy.closeAllConnections(),
  };
  const proxy = createServer((incoming, outgoing) => {
    state.requests.push(incoming);
    const fail = () =>
      outgoing.headersSent
        ? outgoing.destroy()
        : outgoing.writeHead(502).end("<h1>Bad gateway</h1>");
    if (state.isDown) return void fail();
    const { method, url: path, headers } = incoming;
    const upstream = request(server.url, { method, path, headers, agent: false }, (answer) => {
      if (state.answersToLose === 0)
        return pipeline(answer, outgoing.writeHead(answer.statusCode!, answer.headers), () => {});
      state.answersToLose--;
      outgoing.destroy();
    });
    incoming.pipe(upstream.on("error", fail));
    outgoing.on("close", () => upstream.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  state.url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  onTestFinished(() => proxy.close().closeAllConnections());
  return state;
}
