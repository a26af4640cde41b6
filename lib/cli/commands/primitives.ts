import { Argument, type Command } from "commander";
import { size, time } from "@/lib/cli/output";
import { action } from "@/lib/cli/session";
import type { PrimitiveType } from "@/lib/client";
import { PRIMITIVE_TYPES } from "@/lib/core/tools";

export function primitiveCommands(program: Command): void {
  program
    .command("list")
    .alias("ls")
    .description("list primitives, of every group in reach unless --group names one")
    .addArgument(new Argument("[type]").choices(PRIMITIVE_TYPES))
    .action(
      action((session, type?: PrimitiveType) =>
        session.showList(
          session.client.list("primitive.list", {}, { type, group: session.options.group }),
          {
            ID: (info) => info.id,
            GROUP: (info) => info.group,
            TYPE: (info) => info.type,
            NAME: (info) => info.name + (info.paused ? " (paused)" : ""),
            SIZE: (info) => size(info.size_bytes),
            CREATED: (info) => time(info.created_at),
          },
        ),
      ),
    );

  program
    .command("create")
    .description("create a primitive")
    .addArgument(new Argument("<type>").choices(PRIMITIVE_TYPES))
    .argument("<name>")
    .action(
      action(async (session, type: PrimitiveType, name: string) => {
        const info = await (
          await session.client.create(type, name, { group: session.options.group })
        ).info();
        await session.show(
          info,
          `Created ${type} ${name} in group ${info.group}, with id ${info.id}.`,
        );
      }),
    );

  program
    .command("stats <primitive>")
    .description("show a primitive's size and item count")
    .action(
      action(async (session, primitive: string) => {
        const { id } = await session.find(primitive);
        const stats = await session.client.call("primitive.stats", { id });
        await session.show(
          stats,
          `${stats.type} ${stats.name} (${id})`,
          `Items: ${stats.items}`,
          `Size: ${size(stats.size_bytes)}`,
        );
      }),
    );

  program
    .command("delete <primitive>")
    .description("delete a primitive, with its data and snapshots")
    .option("-y, --yes", "do not ask")
    .action(
      action(async (session, primitive: string, { yes }: { yes?: boolean }) => {
        const { id, type, name, group } = await session.find(primitive);
        await session.confirm(`delete ${type} ${name} of group ${group}, with its snapshots`, yes);
        await session.show(
          await session.client.call("primitive.delete", { id }),
          `Deleted ${type} ${name}.`,
        );
      }),
    );
}
