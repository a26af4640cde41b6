import type { Command } from "commander";
import { usageError } from "@/lib/cli/failure";
import { jsonOrText } from "@/lib/cli/input";
import { Table, write } from "@/lib/cli/output";
import { action, type Session } from "@/lib/cli/session";
import { download, upload } from "@/lib/cli/transfer";
import type { OperationName } from "@/lib/client";
import { ENDPOINTS } from "@/lib/client/generated/endpoints";

async function call(
  session: Session,
  name: string | undefined,
  pairs: string[],
  { file }: { file?: string },
): Promise<void> {
  if (name === undefined) {
    const rows = Object.entries(ENDPOINTS).map(([name, [method, path]]) => [name, method, path]);
    return new Table(["OPERATION", "METHOD", "PATH"]).print(rows);
  }
  if (!Object.hasOwn(ENDPOINTS, name))
    throw usageError(`there is no operation "${name}"; \`primitives call\` lists them`);
  const [method, template, place] = ENDPOINTS[name as OperationName];
  const path: Record<string, string> = {};
  const input: Record<string, unknown> = {};
  for (const pair of pairs) {
    const [, field, value = ""] = /^(\w+)=(.*)$/s.exec(pair) ?? [];
    if (!field) throw usageError(`"${pair}" must be like field=value`);
    if (template.includes(`{${field}}`) && !(field in path)) path[field] = value;
    else input[field] = place === "body" ? jsonOrText(field, value) : value;
  }
  if (path.id) path.id = (await session.find(path.id)).id;
  if (file) input.content = await upload(file);
  else if (method === "PUT" && place === "query") throw usageError(`${name} needs --file`);
  const answer = await session.client.download(name as OperationName, path as never, input);
  if (answer.body) await download(session, async () => answer, "-");
  if (answer.headers.get("content-type") === "application/json") await write("\n");
}

export function callCommand(program: Command): void {
  program
    .command("call [operation] [field=value...]")
    .description("call any operation of the API and print its answer, or list them all")
    .option("-f, --file <file>", "the body of an upload")
    .action(action(call));
}
