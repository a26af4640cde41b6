import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { transform } from "esbuild";
import { expect } from "vitest";
import { CLI } from "@/e2e/support/cli";
import { ok } from "@/e2e/support/client";
import { ROOT, type TestServer } from "@/e2e/support/server";
import { ownServer } from "@/e2e/support/vitest";
import type { Page } from "./pages";

const PRELUDE = join(import.meta.dirname, "prelude.sh");
const DEFAULT_URL = "http://127.0.0.1:3000";
/** The last is run by proxy.test.ts. */
const LANGUAGES = ["sh", "js", "ts", "json", "text", "nginx"];
const END_OF_SAMPLE = "<end of sample>";

interface Reader {
  cwd: string;
  env: NodeJS.ProcessEnv;
}

/** A folder with the package installed, and the variables that docs/api.md describes. */
async function readerOf(page: Page, { url, accountKey, api, folder }: TestServer): Promise<Reader> {
  const cwd = join(folder, "reader");
  mkdirSync(join(cwd, "node_modules"), { recursive: true });
  symlinkSync(ROOT, join(cwd, "node_modules/primitives"));
  symlinkSync(join(ROOT, "node_modules/@langchain"), join(cwd, "node_modules/@langchain"));
  const type = /^An? `(\w+)` primitive/m.exec(page.text)?.[1] ?? "kv";
  const { id } = await ok(api.post("/v1/primitives", { type, name: "sample", group: "default" }));
  const env = {
    NODE_ENV: "production" as const,
    PATH: process.env.PATH,
    HOME: folder,
    FAILURES: join(folder, "failures"),
    CLI,
    PRIMITIVES_URL: url,
    PRIMITIVES_API_KEY: accountKey,
    URL: url,
    KEY: accountKey,
    P: `${url}/v1/primitives/${id}`,
    G: `${url}/v1/groups/default`,
  };
  writeFileSync(env.FAILURES, "");
  return { cwd, env };
}

function run(reader: Reader, program: string, ...args: string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    execFile(program, args, { ...reader, timeout: 100_000 }, (error, stdout, stderr) => {
      const failures = readFileSync(reader.env.FAILURES!, "utf8");
      if (!error && !failures) return resolve(stdout);
      reject(new Error(`A sample failed.\n${failures}${stderr}\n${stdout.slice(-1000)}`));
    }).stdin!.end();
  });
}

/**
 * Runs a page on a server of its own: its `sh` samples as one script, then its `js` and `ts`
 * samples as one program. A `text` block after one of the latter is what it must print.
 */
export async function runPage(page: Page, setup = ""): Promise<void> {
  const of = (...languages: string[]) =>
    page.samples.filter(({ language }) => languages.includes(language));
  const unknown = page.samples.filter(({ language }) => !LANGUAGES.includes(language));
  expect(unknown, "blocks in a language that is not checked").toEqual([]);
  for (const { code } of of("json")) expect(() => JSON.parse(code), code).not.toThrow();
  const [commands, scripts] = [of("sh"), of("js", "ts")];
  if ([...commands, ...scripts].every(({ code }) => code.trim() === "")) return;

  const server = await ownServer().start();
  const reader = await readerOf(page, server);
  const source = scripts.map(({ code }) => `${code}\nconsole.log("${END_OF_SAMPLE}");\n`).join("");
  const program = await transform(source.replaceAll(DEFAULT_URL, server.url), { loader: "ts" });
  const file = /save this as `(\w+\.mjs)`/.exec(page.text)?.[1] ?? "samples.mjs";
  writeFileSync(join(reader.cwd, file), program.code);

  const shell = commands.map(({ code }) => code.replaceAll(DEFAULT_URL, server.url));
  await run(reader, "bash", "-c", [`source "${PRELUDE}"`, setup, ...shell].join("\n"));
  if (scripts.length === 0) return;
  const outputs = (await run(reader, process.execPath, file)).split(`${END_OF_SAMPLE}\n`);
  expect(outputs, "every sample runs to its end").toHaveLength(scripts.length + 1);
  scripts.forEach((script, index) => {
    const next = page.samples[page.samples.indexOf(script) + 1];
    if (next?.language === "text") expect(outputs[index]).toBe(next.code);
  });
}
