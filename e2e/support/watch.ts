import type { IncomingMessage } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import type { Client, Headers } from "./client";

/** An event with its id, or a failure: `{ error }`. */
export type Watched = Record<string, any>;

/** An open watch. It reads nothing until it is asked for an event. */
export class Watcher {
  lastId = "";
  private lines: AsyncIterator<string> | undefined;

  private constructor(readonly response: IncomingMessage) {}

  static async open(api: Client, path: string, headers?: Headers): Promise<Watcher> {
    const response = await api.open("GET", path, undefined, headers);
    if (response.statusCode !== 200) throw new Error(`${path} answered ${await text(response)}`);
    return new Watcher(response.on("error", () => {}));
  }

  /** Nothing once the stream has ended. */
  async next(): Promise<Watched | undefined> {
    this.lines ??= createInterface(this.response)[Symbol.asyncIterator]();
    for (;;) {
      const { done, value } = await this.lines.next();
      if (done) return undefined;
      if (value.startsWith("id: ")) this.lastId = value.slice("id: ".length);
      if (value.startsWith("data: ")) return JSON.parse(value.slice("data: ".length));
    }
  }

  close(): void {
    this.response.destroy();
  }
}
