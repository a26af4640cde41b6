import type { Pool, PoolClient } from "pg";
import { ignoreLateErrors } from "@/lib/core/late-errors";
import { Connection } from "./connection";
import { pg } from "./driver";
import { translate } from "./errors";
import type { Presence } from "./presence";
import { clientConfig } from "./settings";

/** A pool whose users fail at once while PostgreSQL is away, even if their connections hang. */
export class Connections {
  private readonly pool: Pool;
  private readonly clients = new Set<PoolClient>();

  constructor(
    private readonly presence: Presence,
    settings: string,
    max: number,
  ) {
    this.pool = new pg.Pool({
      ...clientConfig(presence.url),
      max,
      onConnect: (client) => client.query(settings),
    });
    // Whoever uses the connection hears of its failure from their next statement.
    ignoreLateErrors(this.pool);
    this.pool.on("connect", (client) => this.clients.add(ignoreLateErrors(client)));
    this.pool.on("remove", (client) => this.clients.delete(client));
    presence.on("lost", () => {
      for (const client of this.clients) client.connection.stream.destroy();
    });
  }

  async take(): Promise<Connection> {
    this.presence.require();
    try {
      return new Connection(await this.pool.connect());
    } catch (error) {
      throw translate(error);
    }
  }

  giveBack({ client, isOpen }: Connection): void {
    (client as PoolClient).release(!isOpen);
  }

  close(): Promise<void> {
    return this.pool.end();
  }
}
