import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { onTestFinished } from "vitest";

const SERVER = `
  const { parentPort } = require("node:worker_threads");
  let refusals = 0;
  const server = require("node:http").createServer(({ method, socket }, response) => {
    if (method === "GET") return response.writeHead(404).end("<Error><Code>NoSuchKey</Code></Error>");
    response.writeHead(503).end(() => setTimeout(() => socket.destroy(), refusals++ % 4));
  });
  server.listen(0, "127.0.0.1", () => parentPort.postMessage(server.address().port));`;

/**
 * The URL of a server that refuses each upload unread and hangs up, as a proxy may. To a GET it is
 * an empty bucket. It has a thread of its own, so that it can hang up in the middle of a write.
 */
export async function earlyRefuser(): Promise<string> {
  const worker = new Worker(SERVER, { eval: true });
  onTestFinished(async () => void (await worker.terminate()));
  const [port] = await once(worker, "message");
  return `http://127.0.0.1:${port}`;
}
