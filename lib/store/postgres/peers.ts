import { type SQL, sql } from "drizzle-orm";
import { query } from "@/lib/store/query";
import type { Lock, Peers, Writer } from "@/lib/store/store";
import { Connection } from "./connection";
import { Connections } from "./connections";
import { unavailable } from "./errors";
import { backendOf, CHANNEL, PRESENCE_NAME, type Presence } from "./presence";
import { FOR_LOCKING, LOCK_SPACE, PING_EVERY_MS } from "./settings";

const MAX_AWAITED_LOCKS = 16;
/** A notification holds 8,000 bytes, and a topic is no longer than an id. */
const TOPICS_PER_NOTIFICATION = 100;

type Named = { name: string };

const keyIn = (space: number): SQL =>
  sql`${sql.raw(String(space))}, hashtext(${sql.placeholder("name")})`;
const held = keyIn(LOCK_SPACE.name);
/** Taken by each write that relies on the lock, so that the next holder can wait that write out. */
const inUse = keyIn(LOCK_SPACE.nameInUse);

const tryToLock = query<Named, { is_mine: boolean }>(
  () => sql`
    select case when pg_try_advisory_xact_lock(${inUse}) then pg_try_advisory_lock(${held})
      else false end as is_mine`,
);
const waitToLock = query<Named>(
  () => sql`select pg_advisory_lock(${held}), pg_advisory_xact_lock(${inUse})`,
);
const unlock = query<Named>(() => sql`select pg_advisory_unlock(${held})`);
const markInUse = query<Named>(() => sql`select pg_advisory_xact_lock_shared(${inUse})`);
const selectHolder = query<Named & { backend: number }, object>(
  (p) => sql`
    select pid from pg_locks
    where locktype = 'advisory' and granted and pid = ${p.backend} and (classid, objid) = (${held})`,
);

const notify = query<{ topics: string }>(
  (p) => sql`select pg_notify('${sql.raw(CHANNEL)}', ${p.topics})`,
);

const countOthers = query<{ name: string }, { count: number }>(
  (p) => sql`
    select count(*) from pg_stat_activity
    where datname = current_database() and starts_with(application_name, ${p.name})
      and pid <> pg_backend_pid()`,
);

function lockHeldOn(connection: Connection, name: string, afterRelease = (): void => {}): Lock {
  return {
    async confirm(tx: Writer): Promise<void> {
      await tx.run(markInUse, { name });
      const backend = backendOf(connection.client);
      if (!(await tx.one(selectHolder, { name, backend }))) throw unavailable();
    },
    release(): void {
      // If this fails, the connection is gone, and the lock with it.
      connection.run(unlock, { name }).then(afterRelease, afterRelease);
    },
  };
}

/** Locks are PostgreSQL's advisory locks, and topics go by `NOTIFY`. */
export class PostgresPeers implements Peers {
  private readonly forWaiting: Connections;
  private readonly untold = new Set<string>();
  private isTelling = false;

  constructor(private readonly presence: Presence) {
    this.forWaiting = new Connections(presence, FOR_LOCKING, MAX_AWAITED_LOCKS);
  }

  requireContact(): void {
    this.presence.require();
  }

  declare(trait: string): Promise<void> {
    return this.presence.rename(`${PRESENCE_NAME} ${trait}`);
  }

  async count(trait = ""): Promise<number> {
    const name = `${PRESENCE_NAME} ${trait}`.trim();
    return (await this.connection.one(countOthers, { name }))?.count ?? 0;
  }

  async tryLock(name: string): Promise<Lock | undefined> {
    const { connection } = this;
    const outcome = await connection.one(tryToLock, { name });
    return outcome?.is_mine ? lockHeldOn(connection, name) : undefined;
  }

  async lock(name: string): Promise<Lock> {
    return (await this.tryLock(name)) ?? this.waitFor(name);
  }

  tell(topic: string): void {
    this.untold.add(topic);
    if (this.isTelling) return;
    this.isTelling = true;
    setImmediate(() => this.tellUntold());
  }

  listen(listener: (topic: string) => void): void {
    this.presence.on("heard", (payload) => {
      for (const topic of payload.split("\n")) listener(topic);
    });
  }

  close(): Promise<void> {
    return this.forWaiting.close();
  }

  private get connection(): Connection {
    return new Connection(this.presence.require());
  }

  /** Waiting in PostgreSQL's own queue is fair to all servers, but takes a connection. */
  private async waitFor(name: string): Promise<Lock> {
    const connection = await this.forWaiting.take();
    try {
      await connection.run(waitToLock, { name });
    } catch (error) {
      this.forWaiting.giveBack(connection);
      throw error;
    }
    const pings = setInterval(() => connection.command("select"), PING_EVERY_MS);
    return lockHeldOn(connection, name, () => {
      clearInterval(pings);
      this.forWaiting.giveBack(connection);
    });
  }

  /** Apart from the writes, since a transaction that notifies makes every other commit wait. */
  private async tellUntold(): Promise<void> {
    while (this.untold.size > 0) {
      const topics = [...this.untold].slice(0, TOPICS_PER_NOTIFICATION);
      for (const topic of topics) this.untold.delete(topic);
      try {
        await this.connection.run(notify, { topics: topics.join("\n") });
      } catch {
        // Listeners look for themselves every few seconds.
      }
    }
    this.isTelling = false;
  }
}
