import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

/** The mock's model knows these topics, one to a dimension, and nothing else. */
const TOPICS = [/dog|puppy|pet/i, /car|vehicle|sedan/i, /pasta|dinner|meal/i];
const KEY = "mock-embeddings-key";
const MAX_INPUTS = 2048;

/** An HTTP status to answer with, or a way to misbehave. */
export type Fault = number | "hang" | "reset" | "not-json" | "too-few";

/** OpenAI's `POST /v1/embeddings` on loopback. */
export class EmbeddingsMock {
  fault: Fault | undefined;
  maxInputChars = 8192;
  /** Every text that has been given a vector. */
  readonly embedded: string[] = [];
  private readonly server: Server = createServer(async (request, response) => {
    const [status, body] = await this.answer(request);
    if (this.fault === "hang") return;
    if (this.fault === "reset") return void response.destroy();
    response.writeHead(status, { "content-type": "application/json" });
    response.end(this.fault === "not-json" ? "<html>" : JSON.stringify(body));
  });

  /** The variables that point a server at the mock. The model "wide" has one more dimension. */
  async start(): Promise<Record<string, string>> {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    const { port } = this.server.address() as AddressInfo;
    return {
      PRIMITIVES_EMBEDDINGS_URL: `http://127.0.0.1:${port}/v1`,
      PRIMITIVES_EMBEDDINGS_MODEL: "topics",
      PRIMITIVES_EMBEDDINGS_KEY: KEY,
    };
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  private async answer(request: IncomingMessage): Promise<[number, object]> {
    const { model, input } = (await json(request)) as { model: string; input: string | string[] };
    const texts = [input].flat();
    const status = this.refusal(request, texts);
    if (status) return [status, { error: { message: "Refused.", type: "invalid_request_error" } }];
    const data = texts.map((text, index) => ({
      object: "embedding",
      index,
      embedding: [
        ...TOPICS.map((topic) => Number(topic.test(text))),
        ...(model === "wide" ? [0.1, 0.1] : [0.1]),
      ],
    }));
    if (!this.fault) this.embedded.push(...texts);
    // Only `index` is promised, not the order.
    const listed = data.reverse().slice(this.fault === "too-few" ? 1 : 0);
    return [200, { object: "list", model, data: listed, usage: { total_tokens: texts.length } }];
  }

  private refusal(request: IncomingMessage, texts: string[]): number | undefined {
    if (request.method !== "POST" || request.url !== "/v1/embeddings") return 404;
    if (request.headers.authorization !== `Bearer ${KEY}`) return 401;
    if (typeof this.fault === "number") return this.fault;
    const isValid = (text: string): boolean =>
      text !== "" && text.length <= this.maxInputChars && !text.includes("<|endoftext|>");
    return texts.length <= MAX_INPUTS && texts.every(isValid) ? undefined : 400;
  }
}
