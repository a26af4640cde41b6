import type { Command } from "commander";
import { usageError } from "@/lib/cli/failure";
import { time } from "@/lib/cli/output";
import { DATA_OPTION, dataFolder, importServerBundle } from "@/lib/cli/server-bundle";
import { action, type Session } from "@/lib/cli/session";
import type { NewApiKey } from "@/lib/client";
import type { Tool } from "@/lib/core/tools";

interface CreateOptions {
  account?: boolean;
  tools?: string;
  expiresIn?: string;
}

interface Recovery {
  requestAccountKey(dataDir: string): Promise<NewApiKey & { active: boolean }>;
}

/** Only the secret goes to standard output, so that a script can capture it. */
async function showSecret(session: Session, created: NewApiKey, note: string): Promise<void> {
  await session.show(created, created.key);
  if (!session.options.json) console.error(`${note} Save it: it is not shown again.`);
}

async function create(
  session: Session,
  name: string,
  { account, tools, expiresIn }: CreateOptions,
): Promise<void> {
  const { group } = session.options;
  if (!account === !group) throw usageError("give either --group <name> or --account");
  const list = tools?.split(/[\s,]+/).filter(Boolean) as Tool[] | undefined;
  const created = await session.client.apiKeys.create(name, {
    group,
    account,
    tools: list,
    expires_in: expiresIn,
  });
  await showSecret(session, created, `Created the key ${created.id}.`);
}

async function recover(session: Session, { data }: { data?: string }): Promise<void> {
  const { requestAccountKey } = await importServerBundle<Recovery>("recovery");
  const created = await requestAccountKey(dataFolder(data));
  await showSecret(
    session,
    created,
    `This account key works ${created.active ? "now" : "once the server is running"}.`,
  );
}

export function keyCommands(program: Command): void {
  const keys = program.command("keys").alias("api-keys").description("manage API keys");
  keys
    .command("list")
    .alias("ls")
    .description("list API keys")
    .action(
      action((session) =>
        session.showList(session.client.apiKeys.list({ group: session.options.group }), {
          ID: (key) => key.id,
          NAME: (key) => key.name + (key.disabled ? " (disabled)" : ""),
          GROUP: (key) => key.group ?? "(account)",
          EXPIRES: (key) => time(key.expires_at),
          "LAST USED": (key) => time(key.last_used_at),
          TOOLS: (key) => (key.tools ? key.tools.join() || "none" : "all"),
        }),
      ),
    );
  keys
    .command("create <name>")
    .description("create a key for the group that --group names, and print its secret")
    .option("--account", "an account key instead, which can do everything")
    .option("--tools <tools>", "allow only these, such as kv_get,kv_set")
    .option("--expires-in <duration>", "such as 30d")
    .action(action(create));
  for (const verb of ["disable", "enable"]) {
    keys
      .command(`${verb} <id>`)
      .description(`${verb} a key`)
      .action(
        action(async (session, id: string) =>
          session.show(
            await session.client.apiKeys.update(id, { disabled: verb === "disable" }),
            `The key is ${verb}d.`,
          ),
        ),
      );
  }
  keys
    .command("revoke <id>")
    .description("delete a key for good")
    .action(
      action(async (session, id: string) =>
        session.show(await session.client.apiKeys.revoke(id), "The key is revoked."),
      ),
    );
  keys
    .command("recover")
    .description("make a new account key through the data folder, with no other key")
    .option(...DATA_OPTION)
    .action(action(recover));
}
