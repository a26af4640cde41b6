import type { Command } from "commander";
import { wholeNumber } from "@/lib/cli/input";
import { size } from "@/lib/cli/output";
import { action } from "@/lib/cli/session";

export function groupCommands(program: Command): void {
  const groups = program
    .command("groups")
    .alias("group")
    .description("manage groups, one for each agent");
  groups
    .command("list")
    .alias("ls")
    .description("list groups")
    .action(
      action((session) =>
        session.showList(session.client.groups.list(), {
          NAME: (group) => group.name,
          PRIMITIVES: (group) => group.primitives,
          SIZE: (group) => size(group.size_bytes),
          LIMIT: (group) => size(group.max_bytes),
        }),
      ),
    );
  groups
    .command("create <name>")
    .description("create a group")
    .option("--max-bytes <bytes>", "refuse writes past this size", wholeNumber)
    .action(
      action(async (session, name: string, { maxBytes }: { maxBytes?: number }) =>
        session.show(
          await session.client.groups.create(name, { max_bytes: maxBytes }),
          `Created group ${name}.`,
        ),
      ),
    );
  groups
    .command("delete <name>")
    .alias("rm")
    .description("delete a group and its API keys")
    .option("--force", "with its primitives")
    .option("-y, --yes", "do not ask")
    .action(
      action(async (session, name: string, { force, yes }: { force?: boolean; yes?: boolean }) => {
        await session.confirm(
          `delete group ${name}, with its API keys${force ? " and primitives" : ""}`,
          yes,
        );
        await session.show(
          await session.client.groups.delete(name, { force }),
          `Deleted group ${name}.`,
        );
      }),
    );
}
