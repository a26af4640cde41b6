import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Command } from "commander";
import { usageError } from "@/lib/cli/failure";
import { size, time } from "@/lib/cli/output";
import { action, type Session } from "@/lib/cli/session";
import { download, upload, withProgress } from "@/lib/cli/transfer";
import type { HandleOf } from "@/lib/client";
import { MAX_PAGE_ITEMS } from "@/lib/core/limits";

interface ReadOptions {
  snapshot?: string;
  force?: boolean;
}

async function open<Type extends "fs" | "storage">(
  session: Session,
  type: Type,
  reference: string,
  { snapshot }: ReadOptions = {},
): Promise<HandleOf<Type>> {
  const handle = session.client.handle(type, (await session.find(reference, type)).id);
  return snapshot === undefined ? handle : (handle.at(snapshot) as HandleOf<Type>);
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** A path as shells complete it. No stored path starts with "./", so nothing else can be meant. */
function withoutDot(path: string): string {
  return path.replace(/^\.(?:\/|$)/, "");
}

/** As with `cp`, a target that is missing or ends in a slash keeps the file's own name. */
function remoteName(local: string, given = ""): string {
  const target = withoutDot(given);
  if (target !== "" && !target.endsWith("/")) return target;
  if (local === "-") throw usageError("give a name for what comes from standard input");
  return target + basename(resolve(local));
}

function addReads(parent: Command, type: "fs" | "storage", name: string): void {
  async function get(
    session: Session,
    reference: string,
    remote: string,
    local: string | undefined,
    options: ReadOptions,
  ): Promise<void> {
    const handle = await open(session, type, reference, options);
    const own = basename(remote);
    const file = local === undefined || isFolder(local) ? `${local ?? "."}/${own}` : local;
    await download(session, () => handle.download(withoutDot(remote)), file, options.force);
  }
  parent
    .command(`get <${type}> <${name}> [file]`)
    .description("download to a local file")
    .option("--snapshot <snapshot>", "read a snapshot")
    .option("--force", "replace the local file")
    .action(action(get));
  parent
    .command(`cat <${type}> <${name}>`)
    .description("download to standard output")
    .option("--snapshot <snapshot>", "read a snapshot")
    .action(
      action((session, reference: string, remote: string, options: ReadOptions) =>
        get(session, reference, remote, "-", options),
      ),
    );
}

async function putFile(
  session: Session,
  reference: string,
  local: string,
  target?: string,
): Promise<void> {
  const fs = await open(session, "fs", reference);
  const path = remoteName(local, target);
  if (!isFolder(local)) {
    const info = await fs.write(path, await upload(local));
    return session.show(info, `Wrote ${info.path} (${size(info.size)}).`);
  }
  const { packFolder } = await import("@/lib/cli/pack-folder");
  const answer = await fs.unpack(withProgress(packFolder(local)), { dir: path });
  const skipped = answer.skipped.map((name) => `Skipped ${name}, which is not a plain file.`);
  return session.show(answer, ...skipped, `Files written under ${path}: ${answer.files}.`);
}

export function fsCommands(program: Command): void {
  const fs = program.command("fs").description("move files in and out of a filesystem");
  fs.command("list <fs> [dir]")
    .alias("ls")
    .description("list a directory")
    .option("-r, --recursive", "with all that is below it")
    .option("--snapshot <snapshot>", "read a snapshot")
    .action(
      action(async (session, reference: string, dir: string | undefined, options: ReadOptions) =>
        session.showList(
          (await open(session, "fs", reference)).list({ ...options, dir, limit: MAX_PAGE_ITEMS }),
          {
            SIZE: (info) => (info.type === "dir" ? null : size(info.size)),
            UPDATED: (info) => time(info.updated_at),
            PATH: (info) => info.path + (info.type === "dir" ? "/" : ""),
          },
        ),
      ),
    );
  fs.command("put <fs> <file> [path]")
    .description('upload a file, a whole folder, or "-" for standard input')
    .action(action(putFile));
  addReads(fs, "fs", "path");
  fs.command("delete <fs> <path>")
    .alias("rm")
    .description("delete a file")
    .option("-r, --recursive", "or a directory with all that is in it")
    .action(
      action(async (session, reference: string, path: string, options: { recursive?: boolean }) => {
        const deleted = await (await open(session, "fs", reference)).delete(
          withoutDot(path).replace(/\/$/, ""),
          options,
        );
        await session.show({ deleted }, `Files deleted: ${deleted}.`);
      }),
    );
}

export function storageCommands(program: Command): void {
  const storage = program
    .command("storage")
    .description("move objects in and out of an object store");
  storage
    .command("list <storage> [prefix]")
    .alias("ls")
    .description("list objects")
    .option("--snapshot <snapshot>", "read a snapshot")
    .action(
      action(async (session, reference: string, prefix: string | undefined, options: ReadOptions) =>
        session.showList(
          (await open(session, "storage", reference, options)).list({
            prefix,
            limit: MAX_PAGE_ITEMS,
          }),
          {
            SIZE: (info) => size(info.size),
            UPDATED: (info) => time(info.updated_at),
            KEY: (info) => info.key,
          },
        ),
      ),
    );
  storage
    .command("put <storage> <file> [key]")
    .description('upload a file, or "-" for standard input')
    .option("--content-type <type>", "its media type")
    .action(
      action(
        async (
          session,
          reference: string,
          local: string,
          key: string | undefined,
          { contentType }: { contentType?: string },
        ) => {
          const handle = await open(session, "storage", reference);
          const info = await handle.put(remoteName(local, key), await upload(local), {
            content_type: contentType,
          });
          await session.show(info, `Wrote ${info.key} (${size(info.size)}).`);
        },
      ),
    );
  addReads(storage, "storage", "key");
  storage
    .command("delete <storage> <key>")
    .alias("rm")
    .description("delete an object")
    .action(
      action(async (session, reference: string, key: string) => {
        const deleted = await (await open(session, "storage", reference)).delete(key);
        await session.show({ deleted }, deleted ? `Deleted ${key}.` : `${key} did not exist.`);
      }),
    );
}
