import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { chromium } from "@playwright/test";
import { build } from "esbuild";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { chromiumOptions } from "@/e2e/support/chromium";
import { ok } from "@/e2e/support/client";
import { ADDON, installPackage, runIn } from "@/e2e/support/installed";
import { ROOT, TestServer } from "@/e2e/support/server";
import { PATIENTLY } from "@/e2e/support/vitest";
import { allowScripts, dependencies } from "@/package.json";
import { packages } from "@/package-lock.json";

const server = new TestServer({ installedIn: "project" });
const project = join(server.folder, "project");
const home = join(server.folder, "home");
const scratch = join(server.folder, "scratch");
let installed: string[];

function filesWithTimes(): string[] {
  const paths = readdirSync(project, { recursive: true, encoding: "utf8" });
  return paths.map((path) => `${path} ${statSync(join(project, path)).mtimeMs}`);
}

const USE = `
import { hasCode, Primitives } from "primitives";
const client = new Primitives({ url: process.argv[2], key: process.argv[3] });
const kv = await client.create("kv", "notes");
await kv.set("n", 2n ** 60n);
const db = await client.create("db", "app");
const fs = await client.create("fs", "work");
await fs.write("a.txt", "needle");
const memory = await client.create("memory", "facts");
await memory.remember("Ada drinks tea");
console.log(
  String((await kv.get("n"))?.value),
  (await db.query("SELECT 6 * 7")).rows[0]?.[0],
  (await fs.grep("needle").all()).length,
  (await memory.recall("tea")).data.length,
  await kv.set("/", 1).catch((error) => hasCode(error, "invalid_request")),
);
// @ts-expect-error The types are real.
export const misspelt = () => kv.set("n", 1, { ifVersion: 1 });
`;

beforeAll(async () => {
  await installPackage(project);
  mkdirSync(scratch);
  writeFileSync(join(project, "use.js"), USE);
  installed = filesWithTimes();
  await server.start({
    HOME: home,
    XDG_CONFIG_HOME: home,
    XDG_CACHE_HOME: home,
    TMPDIR: home,
    NODE_ENV: undefined,
  });
}, 900_000);
afterAll(() => server.dispose());

test("the client uses every part that has files or workers of its own", async () => {
  expect(await runIn(project, "node", "use.js", server.url, server.accountKey)).toBe(
    "1152921504606846976 42 1 1 true",
  );
});

test("its types check in a project with Node's own module resolution", async () => {
  const types = ["--typeRoots", join(ROOT, "node_modules/@types"), "--types", "node"];
  const options = [
    "--noEmit",
    "--strict",
    "--checkJs",
    "--module",
    "nodenext",
    "--target",
    "es2022",
  ];
  expect(
    await runIn(project, join(ROOT, "node_modules/.bin/tsc"), "use.js", ...options, ...types),
  ).toBe("");
});

test("npx runs the CLI", async () => {
  const given = ["--url", server.url, "--key", server.accountKey, "--json"];
  expect(await runIn(project, "npx", "--no", "primitives", "groups", "list", ...given)).toContain(
    '"name":"default"',
  );
});

test("it backs up, restores and checks, and serves metrics", async () => {
  const cli = (...args: string[]) => runIn(project, "npx", "--no", "primitives", ...args);
  const [file, folder] = [join(scratch, "backup.tar"), join(scratch, "restored")];
  await cli("backup", file, "--url", server.url, "--key", server.accountKey);
  await cli("restore", file, "--data", folder);
  expect(await cli("check", "--data", folder)).toContain("No faults. Primitives checked: 4.");
  expect((await server.api.get("/metrics")).text).toContain("primitives_primitives 4");
});

test("it has what is loaded only for PostgreSQL or S3", async () => {
  const own = join(project, "node_modules/primitives");
  const migrationsIn = (root: string) =>
    readdirSync(join(root, "drizzle/postgres"), { recursive: true });
  expect(migrationsIn(own)).toEqual(migrationsIn(ROOT));
  const { metafile } = await build({
    entryPoints: [join(own, "dist/*.js")],
    bundle: true,
    packages: "external",
    platform: "node",
    format: "esm",
    outdir: scratch,
    write: false,
    metafile: true,
  });
  const imported = Object.values(metafile.outputs)
    .flatMap(({ imports }) => imports.map(({ path }) => /^(@[^/]+\/)?[^/]+/.exec(path)![0]))
    .filter((name) => !isBuiltin(name));
  expect(imported).toEqual(expect.arrayContaining(["pg", "@aws-sdk/client-s3"]));
  expect(imported.filter((name) => !(name in dependencies))).toEqual([]);
});

test("the console works in a browser", async () => {
  const { id } = await ok(
    server.api.post("/v1/primitives", { type: "kv", name: "shown", group: "default" }),
  );
  await ok(server.api.put(`/v1/primitives/${id}/keys/greeting`, { value: 1 }));
  const browser = await chromium.launch(chromiumOptions());
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENTLY.timeout);
  const failed: string[] = [];
  page.on("response", (response) => response.status() >= 500 && failed.push(response.url()));
  await page.goto(/\S+#token=\S+/.exec(server.stdout)![0]);
  await page.waitForURL(({ pathname }) => pathname !== "/sign-in");
  await page.goto(`${server.url}/primitives/${id}`);
  await page.getByText("greeting").first().waitFor();
  expect(failed).toEqual([]);
  expect((await server.api.get("/icon.svg")).text).toContain("<svg");
  expect((await server.api.get("/no-such-page")).status).toBe(404);
});

test("it has written only to its data folder", async () => {
  expect(await server.stop()).toBe(0);
  expect(server.stderr).not.toMatch(/error|warn/i);
  expect(filesWithTimes()).toEqual(installed);
  expect(readdirSync(server.folder).sort()).toEqual(["data", "project", "scratch"]);
});

test("an install that left SQLite unbuilt says how to build it", async () => {
  rmSync(join(project, ADDON));
  for (const command of ["serve", "check"]) {
    await expect(
      runIn(project, "npx", "--no", "primitives", command, "--data", server.dataDir),
    ).rejects.toThrow("npm rebuild better-sqlite3");
  }
});

test("SQLite's is the only install script that users must allow, and a checkout allows it", () => {
  const needed = Object.entries(packages)
    .filter(([, entry]) => "hasInstallScript" in entry && !("dev" in entry))
    .map(([path]) => path.replace(/.*node_modules\//, ""));
  expect(needed).toEqual(["better-sqlite3"]);
  expect(allowScripts["better-sqlite3"]).toBe(true);
});
