import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { checkpoint, settleLog } from "./changes";
import { Connection } from "./connection";

const folder = mkdtempSync(join(tmpdir(), "primitives-"));
afterAll(() => rmSync(folder, { recursive: true }));
const PAGE_BYTES = 4096;

const steps = fc.record({
  sql: fc.constantFrom(
    "SELECT * FROM t",
    "INSERT INTO t VALUES (randomblob(10))",
    "INSERT INTO t VALUES (randomblob(10)); INSERT INTO t VALUES (randomblob(9000))",
    "INSERT INTO t VALUES (randomblob(300000))",
    "BEGIN; INSERT INTO t VALUES (randomblob(5000000)); ROLLBACK",
    "DELETE FROM t; VACUUM",
  ),
  who: fc.nat(1),
  isAfterKill: fc.boolean(),
});

test("the pages reported are all that changed, whichever process wrote or was killed", () => {
  let files = 0;
  fc.assert(
    fc.property(fc.array(steps, { maxLength: 8 }), (script) => {
      let file = join(folder, `${files++}`);
      writeFileSync(file, "");
      const open = () => [0, 1].map(() => settleLog(new Connection(file)));
      let connections = open();
      connections[0]!.db.exec("CREATE TABLE t (a)");
      checkpoint(connections[0]!, () => {});
      for (const { sql, who, isAfterKill } of script) {
        if (isAfterKill) {
          const left = join(folder, `${files++}`);
          for (const suffix of ["", "-wal"]) copyFileSync(file + suffix, left + suffix);
          for (const { db } of connections) db.close();
          file = left;
          connections = open();
        }
        const before = readFileSync(file);
        connections[who]!.db.exec(sql);
        const change = checkpoint(connections[who]!, () => {});
        expect(change === undefined).toBe(/^SELECT|ROLLBACK/.test(sql));

        const after = readFileSync(file);
        const patched = Buffer.concat(
          [before],
          (change?.shape.pageCount ?? 0) * PAGE_BYTES || undefined,
        );
        for (const page of change?.pages ?? []) {
          after.copy(patched, (page - 1) * PAGE_BYTES, (page - 1) * PAGE_BYTES, page * PAGE_BYTES);
        }
        expect(patched.equals(after)).toBe(true);
      }
      for (const { db } of connections) db.close();
    }),
    { seed: 3, numRuns: 25 },
  );
});
