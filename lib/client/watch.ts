import type { Connection } from "./connection";
import { errorOfEvent } from "./errors";
import type { WatchEvent } from "./generated/types";
import type { Options } from "./operations";
import { backOff, isPassing } from "./retry";

/** Three of the server's heartbeats. */
const SILENCE_LIMIT_MS = 45_000;

export interface Change extends WatchEvent {
  /** Pass it as `after` to go on from here, in another process too. */
  id: string;
}

/** A primitive's changes, each once and in order, across lost connections and restarts. */
export class Watch implements AsyncIterable<Change> {
  private readonly closing = new AbortController();
  private readonly signal: AbortSignal;
  private readonly waiting: (Change | Error)[] = [];
  private reader?: ReadableStreamDefaultReader<string>;
  /** The start of a message whose end has not come. */
  private partial = "";
  private after: string | undefined;

  private constructor(
    private readonly connection: Connection,
    private readonly id: string,
    private readonly options: Options<"primitive.watch">,
  ) {
    this.after = options.after;
    this.signal = AbortSignal.any([
      this.closing.signal,
      ...(options.signal ? [options.signal] : []),
    ]);
  }

  /** Resolves once there is an id to resume from, so that no later change can be missed. */
  static async open(
    connection: Connection,
    id: string,
    options: Options<"primitive.watch">,
  ): Promise<Watch> {
    const watch = new Watch(connection, id, options);
    await watch.connect();
    while (watch.after === undefined && !watch.signal.aborted) await watch.receive();
    return watch;
  }

  /** Ends the loop that reads it. Leaving that loop, or aborting the signal, does the same. */
  close(): void {
    this.closing.abort();
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Change> {
    try {
      while (!this.signal.aborted) {
        const next = this.waiting.shift();
        if (next instanceof Error) throw next;
        if (next) yield next;
        else await this.receive();
      }
    } finally {
      this.close();
    }
  }

  private async connect(): Promise<void> {
    const { id, options, after, signal } = this;
    const { body } = await this.connection.download(
      "primitive.watch",
      { id },
      { ...options, after, signal },
    );
    this.reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    this.partial = "";
  }

  /** The parsers on npm that run on Node 20 drop a message with only an id, which a resume needs. */
  private parse(text: string): void {
    const messages = (this.partial + text).split("\n\n");
    this.partial = messages.pop() as string;
    for (const message of messages) {
      const fields = message.split("\n").map((line) => line.split(/: (.*)/s));
      const { id, event, data } = Object.fromEntries(fields);
      this.after = id ?? this.after;
      if (event === "error") {
        const error = errorOfEvent(data);
        if (!isPassing(error)) this.waiting.push(error);
      } else if (data) this.waiting.push({ ...JSON.parse(data), id });
    }
  }

  /** Takes in the next piece of the stream, or a new stream if this one has ended. */
  private async receive(): Promise<void> {
    const silence = setTimeout(() => this.reader?.cancel().catch(() => {}), SILENCE_LIMIT_MS);
    const piece = await this.reader?.read().catch(() => undefined);
    clearTimeout(silence);
    if (piece?.value !== undefined) return this.parse(piece.value);
    let lastError: unknown;
    for (let failures = 0; !this.signal.aborted; failures++) {
      try {
        await backOff(failures, this.signal, lastError);
        return await this.connect();
      } catch (error) {
        if (!isPassing(error) && !this.signal.aborted) throw error;
        lastError = error;
      }
    }
  }
}
