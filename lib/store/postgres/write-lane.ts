import { setImmediate } from "node:timers/promises";
import { sql } from "drizzle-orm";
import { Pace } from "@/lib/core/pace";
import { Batch, type WaitingWrite } from "@/lib/store/batch";
import { CellCache } from "@/lib/store/cell-cache";
import { query } from "@/lib/store/query";
import { primitives } from "@/lib/store/schema/primitives";
import { groups, workspace } from "@/lib/store/schema/workspace";
import type { Writer, WriteScope } from "@/lib/store/store";
import type { Connection } from "./connection";
import type { Connections } from "./connections";
import { LOCK_SPACE } from "./settings";

const BATCH_MS = 25;
/** A transaction with more savepoints than this slows every reader in the database. */
const MAX_BATCH_WRITES = 64;

interface ScopedWrite extends WaitingWrite {
  scope: WriteScope | undefined;
}

/** The starter plan's storage cap is one for all groups. */
const lockCappedWorkspace = query(
  () => sql`select from ${workspace} where plan = 'starter' for no key update`,
);

/** By primitive, since a group may have been renamed while the write waited. */
const lockGroupsOf = query<{ ids: string[] }>(
  (p) => sql`
    select from ${groups}
    where name = any(array(select group_name from ${primitives} where id = any(${p.ids})))
    order by name for no key update`,
);

/** Every server takes these locks in the same order, so none can deadlock. */
async function begin(connection: Connection, writes: readonly ScopedWrite[]): Promise<void> {
  const ids = writes.map(({ scope }) => scope?.id);
  const isScoped = !ids.includes(undefined);
  const lock = isScoped ? "pg_advisory_xact_lock_shared" : "pg_advisory_xact_lock";
  // Each statement must see what the lock's last holder committed.
  connection.command(
    `BEGIN ISOLATION LEVEL READ COMMITTED; select ${lock}(${LOCK_SPACE.workspace}, 0)`,
  );
  connection.send(lockCappedWorkspace, undefined);
  await connection.run(lockGroupsOf, { ids: isScoped ? [...new Set(ids as string[])] : [] });
}

/** Commits its waiting writes together, so that they share one sync and one set of locks. */
export class WriteLane {
  private readonly waiting: ScopedWrite[] = [];
  private draining: Promise<void> | undefined;

  constructor(private readonly connections: Connections) {}

  write<T>(work: (tx: Writer) => Promise<T>, scope: WriteScope | undefined): Promise<T> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ work, scope, resolve, reject });
      this.draining ??= this.drain();
    });
  }

  async finish(): Promise<void> {
    await this.draining;
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) {
      // Requests that have already arrived get to join this commit.
      await setImmediate();
      await this.connections.take().then(
        (connection) =>
          this.commitBatch(connection).finally(() => this.connections.giveBack(connection)),
        (error) => this.refuse(this.waiting.length, error),
      );
    }
    this.draining = undefined;
  }

  private async commitBatch(connection: Connection): Promise<void> {
    const writes = this.waiting.slice(0, MAX_BATCH_WRITES);
    const batch = new Batch(connection, new CellCache());
    let taken = 0;
    try {
      await begin(connection, writes);
      const pace = new Pace(BATCH_MS);
      do await batch.attempt(writes[taken++] as ScopedWrite);
      while (taken < writes.length && !pace.isTurnOver);
      await batch.saveStaged();
      // Watchers follow the audit log by id, so ids must ascend in the order of commits.
      // All from here on goes out at once: this lock is never held across a round trip.
      connection.command(`select pg_advisory_xact_lock(${LOCK_SPACE.commit}, 0)`);
      batch.sendDeferred();
      await connection.commit();
    } catch (error) {
      await connection.rollBack();
      return this.refuse(taken || writes.length, error);
    }
    this.waiting.splice(0, taken);
    batch.answer();
  }

  private refuse(count: number, error: unknown): void {
    for (const { reject } of this.waiting.splice(0, count)) reject(error);
  }
}
