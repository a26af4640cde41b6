// Random SQL, history and worker kills, against plain SQLite databases that are copied whole.
import Database from "better-sqlite3";
import fc from "fast-check";
import { expect, test } from "vitest";
import { ok } from "@/e2e/support/client";
import { fork, snapshot, uniqueName } from "@/e2e/support/fixtures";
import { createDatabase, Sql, workerPids } from "@/e2e/support/sql";
import { useServer } from "@/e2e/support/vitest";

const server = await useServer();
const { api } = server;

const table = fc.constantFrom("a", "b");
const id = fc.nat(300);
const size = fc.constantFrom(1, 100, 3000, 20_000);
const fill = (name, from, count, bytes, verb) => `
  WITH RECURSIVE n(i) AS (SELECT ${from} UNION ALL SELECT i + 1 FROM n LIMIT ${count})
  ${verb} INTO ${name} SELECT i, i || printf('%.*c', ${bytes}, 'x') FROM n`;
const create = (name) => `CREATE TABLE IF NOT EXISTS ${name} (id INTEGER PRIMARY KEY, text)`;

const inserts = fc
  .tuple(table, id, fc.integer({ min: 1, max: 60 }), size, fc.constantFrom("INSERT", "REPLACE"))
  .map((args) => fill(...args));
const statement = fc.oneof(
  { weight: 5, arbitrary: inserts },
  { weight: 2, arbitrary: table.map(create) },
  fc.tuple(table, id).map(([name, n]) => `DELETE FROM ${name} WHERE id > ${n}`),
  fc.tuple(table, id).map(([name, n]) => `UPDATE ${name} SET text = ${n} WHERE id % 7 = ${n % 7}`),
  table.map((name) => `CREATE INDEX by_${name} ON ${name} (text)`),
  table.map((name) => `DROP TABLE ${name}`),
);
// More than SQLite's page cache holds, so that pages reach the log before they are rolled back.
const SPILL = ["SAVEPOINT s", create("c"), fill("c", 0, 250, 20_000, "INSERT"), "ROLLBACK TO s"];
const transaction = fc.oneof(
  { weight: 8, arbitrary: fc.array(statement, { minLength: 1, maxLength: 3 }) },
  statement.map((sql) => [...SPILL, sql]),
  fc.constant([...SPILL.slice(0, -1), "SELECT * FROM missing"]),
  fc.constant(["VACUUM"]),
);
const step = fc.record({
  action: fc.constantFrom(
    ...Array(10).fill("write"),
    ...["snapshot", "snapshot", "restore", "restore", "fork", "branch", "promote", "kill"],
  ),
  target: fc.nat(),
  pick: fc.nat(),
  transaction,
});

interface Subject {
  db: Sql;
  model: Database.Database;
}

const copyOf = (model) => new Database(model.serialize());
const SCHEMA = "SELECT type, name, sql FROM sqlite_schema ORDER BY name";

async function contents(rows: (sql: string) => any): Promise<unknown[]> {
  const schema = await rows(SCHEMA);
  const all = [schema];
  for (const [type, name] of schema) {
    const summary = `SELECT id, length(text), substr(text, 1, 8) FROM ${name} ORDER BY id`;
    if (type === "table") all.push(await rows(summary));
  }
  return all;
}

const contentsOf = (file) => contents((sql) => file.prepare(sql).raw().all());

async function expectSame({ db, model }: Subject): Promise<void> {
  expect(await contents((sql) => db.rows(sql))).toEqual(await contentsOf(model));
}

/** Whether the model took the transaction. */
function applyTo(model: Database.Database, statements: string[]): boolean {
  if (statements[0] === "VACUUM") return true;
  try {
    model.transaction(() => model.exec(statements.join(";")))();
    return true;
  } catch {
    return false;
  }
}

test("a database behaves as a plain SQLite file does", async () => {
  const done = { committed: 0, failed: 0, restored: 0, killed: 0 };
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 40, maxLength: 40 }), async (steps) => {
      const seed = `${create("a")}; ${create("b")}`;
      const model = new Database(":memory:").exec(seed);
      const subjects: Subject[] = [{ db: await createDatabase(api, seed), model }];
      const snapshots: { of: Subject; id: string; model: Database.Database }[] = [];

      for (const { action, target, pick, transaction } of steps) {
        let subject = subjects[target % subjects.length];
        const { db } = subject;
        const main = subjects.find((each) => each.db.path === db.path)!;
        if (action === "write" || action === "kill") {
          const victims = action === "kill" ? workerPids(server.pid) : [];
          const pending = db.batch(...transaction);
          await new Promise((resolve) => setTimeout(resolve, victims.length && pick % 4));
          for (const pid of victims) done.killed += Number(process.kill(pid, "SIGKILL"));
          const answer = await pending;
          const accepted = applyTo(subject.model, transaction);
          expect(answer.status, answer.text).toBe(accepted ? 200 : 400);
          done[accepted ? "committed" : "failed"]++;
        } else if (action === "snapshot") {
          const id = await snapshot(api, db.primitive);
          snapshots.push({ of: main, id, model: copyOf(main.model) });
        } else if (action === "restore" && snapshots.length > 0) {
          const saved = snapshots[pick % snapshots.length];
          subject = saved.of;
          await ok(api.post(`${subject.db.path}/restore`, { snapshot: saved.id }));
          subject.model = copyOf(saved.model);
          done.restored++;
        } else if (action === "fork") {
          subject = { db: new Sql(api, await fork(api, db.primitive)), model: copyOf(main.model) };
          subjects.push(subject);
        } else if (action === "branch") {
          subject = { db: await db.branchOff(uniqueName("b")), model: copyOf(subject.model) };
          subjects.push(subject);
        } else if (action === "promote" && db.branch) {
          await ok(api.post(`${db.path}/branches/${db.branch}/promote`));
          main.model = copyOf(subject.model);
          subject = main;
        }
        await expectSame(subject);
      }

      for (const subject of subjects) {
        await expectSame(subject);
        const { db } = subject;
        expect(await db.value("PRAGMA integrity_check")).toBe("ok");
      }
      // An export is made from the stored pages alone, never from a cache file.
      for (const { db, model } of subjects) {
        if (db.branch) await ok(api.post(`${db.path}/branches/${db.branch}/promote`));
        const file = new Database((await api.get(`${db.path}/export`)).bytes);
        expect(file.pragma("integrity_check", { simple: true })).toBe("ok");
        expect(await contentsOf(file)).toEqual(await contentsOf(model));
      }
    }),
    { seed: 6, numRuns: 6, endOnFailure: true },
  );
  for (const count of Object.values(done)) expect(count).toBeGreaterThan(4);
});
