import { once } from "node:events";
import { createServer, get } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { Reply } from "@/lib/api/reply";
import type { App } from "@/lib/workspace/app";
import { send } from "./node-adapter";

test("a download whose caller has already left is closed, which frees what it holds", async () => {
  const server = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  const call = get({ host: "127.0.0.1", port }).on("error", () => {});
  const [, response] = await once(server, "request");
  call.destroy();
  await once(response, "close");

  const body = Readable.from(["content"]);
  send({ stopping: new AbortController().signal } as App, response, new Reply(200, {}, body));
  expect(body.destroyed).toBe(true);
});
