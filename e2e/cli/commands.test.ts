import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, cliEnvironment, cliOutput, runCli } from "@/e2e/support/cli";
import { PATIENTLY, useServer } from "@/e2e/support/vitest";

const server = await useServer();
/** The words of `line`, then any arguments that hold spaces. */
const cli = (line: string, ...rest: string[]) => cliOutput(server, [...line.split(" "), ...rest]);
const attempt = (line: string, ...rest: string[]) => runCli(server, [...line.split(" "), ...rest]);
const local = (name: string) => join(server.folder, name);

test("a KV value comes back as it was typed", async () => {
  await cli("create kv notes");
  const exact = '{"2":1.0,"1":9223372036854775807}';
  await cli("kv set notes json", exact);
  expect(await cli("kv get notes json")).toBe(exact);
  expect(await cli("kv get notes json --json")).toContain(`"value":${exact}`);
  await cliOutput(server, ["kv", "set", "notes", "text"], { input: "\ufeffhello \u001b[2J\r\n" });
  expect(await cli("kv get notes text")).toBe("hello \u001b[2J");
  await cli("kv set notes digits 42 --text");
  expect(await cli("kv incr notes n -9007199254740993")).toBe("-9007199254740993");
  expect((await cli("kv list notes --values")).split("\n")).toEqual([
    "KEY     VERSION  EXPIRES  VALUE",
    'digits  3        -        "42"',
    `json    1        -        ${exact}`,
    "n       4        -        -9007199254740993",
    'text    2        -        "hello \\u001b[2J"',
  ]);
  const bytes = randomBytes(1000);
  await cliOutput(server, ["kv", "set", "notes", "blob", "--bytes"], { input: bytes });
  expect((await attempt("kv get notes blob")).bytes).toEqual(bytes);
  expect(await cli("kv rm notes blob --json")).toBe('{"deleted":true}');
});

test("SQL runs from an argument or a script, and prints exact, harmless cells", async () => {
  await cli("create db app");
  const script =
    "\ufeffBEGIN;\r\nCREATE TABLE t (a, b);\r\nINSERT INTO t VALUES (1.0, NULL);\r\nCOMMIT;\r\n";
  writeFileSync(local("schema.sql"), script, "utf16le");
  await cli("sql app --file schema.sql");
  expect(
    await cli(
      "sql app",
      "INSERT INTO t VALUES (?, ?)",
      "--params",
      '[9223372036854775807, "x\\n\\u001b"]',
    ),
  ).toBe("1 row changed.");
  expect((await cli("sql app", "SELECT * FROM t; SELECT x'00ff' AS c")).split("\n")).toEqual([
    "a                    b",
    "1.0                  NULL",
    "9223372036854775807  x\\n\\x1b",
    "c",
    "x'00ff'",
  ]);
  expect(await cli("sql app --json", "SELECT a FROM t")).toContain(
    '"rows":[[1.0],[9223372036854775807]]',
  );
});

test("files and folders go up and come down whole", async () => {
  await cli("create fs work");
  const bytes = randomBytes(3_000_000);
  mkdirSync(local("tree/empty"), { recursive: true });
  writeFileSync(local("tree/big é.bin"), bytes);
  symlinkSync("big é.bin", local("tree/link"));
  expect(JSON.parse(await cli("fs put work tree/ --json"))).toMatchObject({
    files: 1,
    skipped: [expect.stringContaining("link")],
  });
  await cliOutput(server, ["fs", "put", "work", "-", "./note.txt"], { input: "hi" });
  expect(await cli("fs ls work -r")).toMatch(
    /note\.txt\n.*tree\/\n2\.86 MiB .* tree\/big é\.bin\n.*tree\/empty\/$/,
  );
  await cli("fs get work", "tree/big é.bin");
  expect(readFileSync(local("big é.bin")).equals(bytes)).toBe(true);
  expect(await attempt("fs get work note.txt", "big é.bin")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--force"),
  });
  expect((await attempt("fs get work missing --force", "big é.bin")).status).toBe(3);
  expect(readFileSync(local("big é.bin")).equals(bytes)).toBe(true);
  expect(await cli("fs rm work ./tree/ -r")).toBe("Files deleted: 1.");

  await cli("create storage work");
  await cli("storage put work", "big é.bin", "in/");
  expect(await cli("storage ls work")).toContain("in/big é.bin");
  expect((await attempt("storage cat work", "in/big é.bin")).bytes.equals(bytes)).toBe(true);
  expect(await attempt("stats work")).toMatchObject({
    status: 5,
    stderr: expect.stringContaining("several"),
  });
  await cli("storage rm work", "in/big é.bin");
  expect(await cli("stats storage:work")).toContain("Items: 0");
  expect(readdirSync(server.folder).filter((name) => name.endsWith(".part"))).toEqual([]);
});

test("snapshots, forks, diff, merge and export", async () => {
  await cli("create kv plan");
  await cli("kv set plan a 1");
  await cli("snapshots create plan first");
  await cli("fork plan trial --ttl 1h");
  await cli("kv set trial a 2");
  expect(await cli("diff trial")).toBe("CHANGE   KEY\nchanged  a");
  expect(await cli("merge plan trial")).toBe("Changes applied: 1.");
  expect(await cli("kv get plan a --snapshot first")).toBe("1");
  await cli("snapshots restore plan first");
  expect(await cli("kv get plan a")).toBe("1");
  await cli("undo plan");
  await cli("export plan plan.sqlite");
  await cli("create kv copy");
  await cli("import copy plan.sqlite");
  expect(await cli("kv get copy a")).toBe("2");
  await cli("snapshots rm plan first");
  expect(await cli("snapshots ls plan --json")).toBe("");

  const watcher = spawn(process.execPath, [CLI, "watch", "plan", "--after", "0"], {
    env: cliEnvironment(server),
  });
  const [firstLines] = await once(watcher.stdout, "data").finally(() => watcher.kill());
  expect(String(firstLines)).toMatch(/kv\.set {2}a\n/);
});

test("a group's key finds names in its own group, within its tools", async () => {
  await cli("groups create agent");
  await cli("create kv notes --group agent");
  const { id, key } = JSON.parse(
    await cli("keys create bot --group agent --tools kv_get,kv_set --json"),
  );
  await cli(`kv set notes mine 1 --key ${key}`);
  expect(await cli("kv get notes mine -g agent")).toBe("1");
  expect(await attempt(`kv ls notes --key ${key}`)).toMatchObject({
    status: 4,
    stderr: 'error: this key lacks the tool "kv_list" [forbidden]\n',
  });
  await cli(`keys disable ${id}`);
  expect(await cli("keys ls -g agent")).toMatch(/bot \(disabled\) +agent .* kv_get,kv_set$/);
  await cli(`keys revoke ${id}`);
  expect(await attempt("delete notes -g agent")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("--yes"),
  });
  expect(await cli("ls -g agent")).toMatch(/agent +kv +notes/);
  await cli("delete notes -g agent --yes");
  await cli("groups rm agent --yes");
  expect(await cli("groups ls")).not.toContain("agent");
});

test("any other operation can be called by name", async () => {
  await cli("create queue jobs");
  await cli('call queue.send id=jobs queue=mail jobs=[{"body":1.50}]');
  await expect
    .poll(() => cli("call queue.jobs id=jobs queue=mail state=ready"), PATIENTLY)
    .toContain('"body":1.50');
});

test.each([
  ["kv get notes missing", 3, 'key "missing" does not exist'],
  ["kv get nowhere a", 3, 'the group "default" has no kv named "nowhere"'],
  ["kv set notes a 1 --ttl 90", 2, "ttl: must be"],
  ['kv set notes a {"a":1', 2, "looks like JSON"],
  ["kv set notes a", 2, "the input is empty"],
  ["kv set notes json 1 --if-version 0", 5, "precondition_failed"],
  ["kv rm notes ..", 2, "key: must not have"],
  ["sql app SELEC", 2, "sql_error"],
  ["fs put work absent.txt", 1, "no such file"],
  ["kv gt notes a", 2, "Did you mean"],
  ["list --key wrong", 4, "PRIMITIVES_API_KEY"],
  ["list --url localhost:3000", 2, "url: must be like"],
])("primitives %s exits with %i", async (line, status, message) => {
  expect(await attempt(line)).toMatchObject({
    status,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test("with --json, an error is the API's own", async () => {
  const { stderr } = await attempt("groups create Bad --json");
  expect(JSON.parse(stderr)).toEqual((await server.api.post("/v1/groups", { name: "Bad" })).body);
});
