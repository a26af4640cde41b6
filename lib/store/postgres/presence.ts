import { EventEmitter } from "node:events";
import { setTimeout } from "node:timers/promises";
import type { Client } from "pg";
import type { Logger } from "pino";
import { pg } from "./driver";
import { unavailable } from "./errors";
import { clientConfig, FOR_LOCKING, PATIENCE_MS, PING_EVERY_MS } from "./settings";

export const PRESENCE_NAME = "primitives server";
export const CHANNEL = "primitives";
const RECONNECT_EVERY_MS = 200;

/**
 * A server's one lasting connection. It hears the other servers, holds most locks, and by its
 * pings finds out when PostgreSQL goes away and comes back.
 */
export class Presence extends EventEmitter<{ lost: []; heard: [payload: string] }> {
  private client: Client | undefined;
  private name = PRESENCE_NAME;
  private readonly closing = new AbortController();
  private running: Promise<void> | undefined;

  constructor(
    readonly url: string,
    private readonly log?: Logger,
  ) {
    super();
  }

  async start(): Promise<void> {
    await this.connect();
    this.running = this.stayConnected();
  }

  /** Fails with 503 while PostgreSQL is away. */
  require(): Client {
    if (this.client) return this.client;
    throw unavailable();
  }

  /** Other servers can see the name, for as long as this one is connected. */
  async rename(name: string): Promise<void> {
    this.name = name;
    await this.introduce(this.require());
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.running;
    await this.client?.end();
  }

  private async connect(): Promise<void> {
    const client = new pg.Client({ ...clientConfig(this.url), query_timeout: PATIENCE_MS });
    client.on("error", (error) => this.lose(client, error));
    client.on("notification", ({ processId, payload = "" }) => {
      if (processId !== backendOf(client)) this.emit("heard", payload);
    });
    try {
      await client.connect();
      await client.query(`${FOR_LOCKING} listen ${CHANNEL}`);
      await this.introduce(client);
    } catch (error) {
      client.connection.stream.destroy();
      throw error;
    }
    this.client = client;
  }

  private introduce(client: Client): Promise<unknown> {
    return client.query("select set_config('application_name', $1, false)", [this.name]);
  }

  private lose(client: Client, error: unknown): void {
    if (client !== this.client) return;
    this.client = undefined;
    client.connection.stream.destroy();
    this.log?.error({ err: error }, "lost PostgreSQL");
    this.emit("lost");
  }

  private async stayConnected(): Promise<void> {
    const { signal } = this.closing;
    while (!signal.aborted) {
      const { client } = this;
      if (client) await client.query("select").catch((error) => this.lose(client, error));
      else
        await this.connect().then(
          () => this.log?.info("PostgreSQL is back"),
          () => {},
        );
      const pauseMs = this.client ? PING_EVERY_MS : RECONNECT_EVERY_MS;
      await setTimeout(pauseMs, undefined, { signal }).catch(() => {});
    }
  }
}

/** The id of the PostgreSQL process at the other end. */
export function backendOf(client: Client): number {
  return (client as Client & { processID: number }).processID;
}
