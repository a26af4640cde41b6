import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { onTestFinished } from "vitest";

/** Stands before a port on loopback, and can fall silent as a hung server or a dead network does. */
export async function startRelay(target: string) {
  const sockets = new Set<Socket>();
  let isHung = false;
  function forward(from: Socket, to: Socket) {
    sockets.add(from);
    from.on("data", (bytes) => to.write(bytes)).on("error", () => {});
    from.on("close", () => sockets.delete(from) && to.end());
    if (isHung) from.pause();
  }
  const relay = createServer({ noDelay: true }, (caller) => {
    const server = connect({ host: "127.0.0.1", port: +new URL(target).port, noDelay: true });
    forward(caller, server);
    forward(server, caller);
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");
  const cut = () => {
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(() => {
    relay.close();
    cut();
  });
  return {
    url: target.replace(/(?<=127\.0\.0\.1:)\d+/, `${(relay.address() as AddressInfo).port}`),
    cut,
    hang() {
      isHung = true;
      for (const socket of sockets) socket.pause();
    },
    resume() {
      isHung = false;
      for (const socket of sockets) socket.resume();
    },
  };
}
