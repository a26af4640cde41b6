import { expect, test } from "vitest";
import { requireProgram } from "@/e2e/support/packages";
import { type Page, pageOf, readPages } from "./pages";
import { runPage } from "./run-page";

for (const program of ["curl", "git", "jq", "sqlite3"]) requireProgram(program);

/** Commands that cannot run here, by how they start, with the test that covers each or the reason. */
const NOT_RUN: Record<string, string> = {
  "npm start": "It builds, and never ends. e2e/server/start.test.ts covers the server it starts.",
  "npm test": "It is what runs this test.",
  "npm run bench": "It takes minutes, and measures time.",
  "npm install /path/to/primitives-": "e2e/package/tarball.test.ts",
  "npm pkg set allowScripts.": "No test: it matters only to an install by npm 12 or later.",
  "npm install --allow-git": "No test: it installs and builds the whole project again.",
  "npx primitives serve": "e2e/package/tarball.test.ts",
  "docker ": "No test: it needs a Docker daemon.",
};

/** What a page takes its reader to have already. */
const SETUP: Record<string, string> = {
  "docs/db.md": `sqlite3 old.db "CREATE TABLE old (a); INSERT INTO old VALUES ('kept')"`,
  "docs/fs.md": `mkdir src; { seq 40; echo 'retries = 3 // TODO'; } > src/main.ts
    git init -q; git add src; git -c user.name=a -c user.email=a@example.com commit -qm Start`,
  "docs/storage.md": "echo report > report.pdf; echo photo > photo.jpg",
  "docs/time-travel.md": `given -X PUT $P/keys/plan -d '{"value": 1}'
    given $P/snapshots -d '{"name": "before-run"}'
    given $P/export -o export.sqlite
    given -X DELETE $P/keys/plan`,
  "docs/vault.md": `agent=$(given $URL/v1/api-keys -d '{"name": "agent", "group": "default"}')
    AGENT_KEY_ID=$(jq -r .id <<< "$agent") AGENT_KEY=$(jq -r .key <<< "$agent")`,
};

const pages = readPages();
const fenced = (language: string, code: string) => `\`\`\`${language}\n${code}\n\`\`\`\n`;

function exemptionOf(line: string) {
  const command = line.replace(/^(\w+=\S+ )*/, "");
  return Object.keys(NOT_RUN).find((start) => command.startsWith(start));
}

function runnable(page: Page): Page {
  const samples = page.samples.map(({ language, code }) => ({
    language,
    code: code.replace(/^.+$/gm, (line) => (language === "sh" && exemptionOf(line) ? "" : line)),
  }));
  return { ...page, samples };
}

test.for(pages.filter(({ samples }) => samples.length > 0))("the samples of $path run", (page) =>
  runPage(runnable(page), SETUP[page.path]),
);

test("each exemption and setup is still in use", () => {
  const lines = pages.flatMap(({ samples }) => samples.flatMap(({ code }) => code.split("\n")));
  expect(lines.map(exemptionOf)).toEqual(expect.arrayContaining(Object.keys(NOT_RUN)));
  expect(pages.map(({ path }) => path)).toEqual(expect.arrayContaining(Object.keys(SETUP)));
});

test.for([
  [fenced("sh", 'echo "$(curl $P/keys/a | cat)"'), "401"],
  [fenced("sh", "curl -N $P/watch"), "401"],
  [fenced("sh", "npm run other"), "NOT_RUN"],
  [fenced("ts", 'import "primitives/other";'), "ERR_PACKAGE_PATH_NOT_EXPORTED"],
  [fenced("js", "console.log(1)") + fenced("text", "2"), "to be '2"],
  [fenced("json", "{a: 1}"), "SyntaxError"],
  [fenced("python", "print(1)"), "not checked"],
])("a wrong sample fails: %j", async ([text, message]) => {
  await expect(runPage(pageOf("wrong.md", text!))).rejects.toThrow(message);
});
