import { type Command, Option } from "commander";
import { size, time } from "@/lib/cli/output";
import { action, type Session } from "@/lib/cli/session";
import { download, upload } from "@/lib/cli/transfer";
import type { Handle, InputOf } from "@/lib/client";
import { MAX_PAGE_ITEMS } from "@/lib/core/limits";

/** The action of a command whose first argument is a primitive of any type. */
function onPrimitive<Args extends unknown[]>(
  run: (session: Session, handle: Handle, ...args: Args) => Promise<unknown>,
): (this: Command, reference: string, ...args: Args) => Promise<void> {
  return action<[string, ...Args]>(async (session, reference, ...args) => {
    const { type, id } = await session.find(reference);
    await run(session, session.client.handle(type, id), ...args);
  });
}

function snapshotCommands(program: Command): void {
  const snapshots = program
    .command("snapshots")
    .alias("snapshot")
    .description("take, list and restore snapshots");
  snapshots
    .command("create <primitive> [label]")
    .description("take a snapshot")
    .action(
      onPrimitive(async (session, handle, label?: string) => {
        const snapshot = await handle.snapshot(label);
        await session.show(snapshot, `Took snapshot ${snapshot.name ?? snapshot.id}.`);
      }),
    );
  snapshots
    .command("list <primitive>")
    .alias("ls")
    .description("list snapshots, newest first")
    .action(
      onPrimitive((session, handle) =>
        session.showList(handle.snapshots(), {
          ID: (snapshot) => snapshot.id,
          CREATED: (snapshot) => time(snapshot.created_at),
          LABEL: (snapshot) => snapshot.name,
        }),
      ),
    );
  snapshots
    .command("restore <primitive> <snapshot>")
    .description("go back to a snapshot")
    .action(
      onPrimitive(async (session, handle, snapshot: string) =>
        session.show(
          await handle.restore(snapshot),
          `Restored ${snapshot}. \`primitives undo\` reverses this.`,
        ),
      ),
    );
  snapshots
    .command("delete <primitive> <snapshot>")
    .alias("rm")
    .description("delete a snapshot")
    .action(
      onPrimitive(async (session, handle, snapshot: string) =>
        session.show(await handle.deleteSnapshot(snapshot), `Deleted snapshot ${snapshot}.`),
      ),
    );
}

function forkCommands(program: Command): void {
  program
    .command("fork <primitive> [name]")
    .description("make an instant copy")
    .option("--snapshot <snapshot>", "copy a snapshot")
    .option("--into <group>", "put the copy in another group")
    .option("--ttl <duration>", "delete the copy after this long, such as 1h")
    .action(
      onPrimitive(
        async (
          session,
          { id },
          name: string | undefined,
          { into, ...options }: { into?: string },
        ) => {
          const fork = await session.client.call(
            "primitive.fork",
            { id },
            { ...options, name, group: into },
          );
          await session.show(fork, `Created the fork ${fork.name}, with id ${fork.id}.`);
        },
      ),
    );
  program
    .command("diff <primitive>")
    .argument("[from]", 'a snapshot, "live", or "base": where this fork began', "base")
    .argument("[to]", "the same", "live")
    .description("list what differs between two states; --json adds the values")
    .action(
      onPrimitive((session, handle, from: string, to: string) =>
        session.showList(handle.diff(from, { to, limit: MAX_PAGE_ITEMS }), {
          CHANGE: ({ change }) => change,
          KEY: ({ key }) => key,
        }),
      ),
    );
  program
    .command("merge <primitive> <fork>")
    .description("bring a fork's changes into its source")
    .addOption(
      new Option("--on-conflict <rule>", "(default: fail)").choices(["fail", "ours", "theirs"]),
    )
    .option("--dry-run", "only tell what would happen")
    .action(
      action(
        async (
          session,
          reference: string,
          copy: string,
          options: { onConflict?: InputOf<"primitive.merge">["on_conflict"]; dryRun?: boolean },
        ) => {
          const { id, type } = await session.find(reference);
          const input = {
            fork: (await session.find(copy, type)).id,
            on_conflict: options.onConflict,
            dry_run: options.dryRun,
          };
          const answer = await session.client.call("primitive.merge", { id }, input);
          const conflicts = answer.conflicts.map((key) => `Conflict: ${key}`);
          await session.show(
            answer,
            ...conflicts,
            `Changes ${options.dryRun ? "to apply" : "applied"}: ${answer.applied}.`,
          );
        },
      ),
    );
  program
    .command("undo <primitive>")
    .description("reverse the last restore, merge or promote")
    .action(onPrimitive(async (session, handle) => session.show(await handle.undo(), "Undone.")));
}

export function historyCommands(program: Command): void {
  snapshotCommands(program);
  forkCommands(program);
  program
    .command("export <primitive> <file>")
    .description('save a primitive as a SQLite file, or to "-" for standard output')
    .option("--snapshot <snapshot>", "export a snapshot")
    .option("--force", "replace the file")
    .action(
      onPrimitive(
        (
          session,
          handle,
          file: string,
          { snapshot, force }: { snapshot?: string; force?: boolean },
        ) =>
          download(
            session,
            () => (snapshot === undefined ? handle : handle.at(snapshot)).export(),
            file,
            force,
          ),
      ),
    );
  program
    .command("import <primitive> <file>")
    .description("fill an empty primitive from a SQLite file")
    .action(
      onPrimitive(async (session, handle, file: string) => {
        const stats = await handle.import(await upload(file));
        await session.show(stats, `Items imported: ${stats.items} (${size(stats.size_bytes)}).`);
      }),
    );
  program
    .command("watch <primitive> [prefix]")
    .description("print each change as it happens")
    .option("--after <id>", "resume after this event")
    .action(
      onPrimitive(
        async (session, handle, prefix: string | undefined, options: { after?: string }) => {
          for await (const change of await handle.watch({ ...options, prefix })) {
            await session.show(
              change,
              [change.id, time(change.at), change.action, ...change.targets].join("  "),
            );
          }
        },
      ),
    );
}
