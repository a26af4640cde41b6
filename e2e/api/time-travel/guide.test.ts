import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { ROOT } from "@/e2e/support/server";
import { useServer } from "@/e2e/support/vitest";

const { url, accountKey } = await useServer();
const page = readFileSync(join(ROOT, "docs/guide.md"), "utf8");
const block = (language: string) => page.split(`\`\`\`${language}\n`)[1]!.split("```")[0]!;

test("the guide's example prints what the guide says", async () => {
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ["--input-type=module", "--eval", block("js")],
    { env: { ...process.env, PRIMITIVES_URL: url, PRIMITIVES_API_KEY: accountKey } },
  );
  expect(stdout).toBe(block("text"));
});
