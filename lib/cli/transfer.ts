// Streams between local files and the server, with a progress bar once they have run a while.
import { randomUUID } from "node:crypto";
import { createWriteStream, existsSync, rmSync } from "node:fs";
import { rename, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { SingleBar } from "cli-progress";
import { usageError } from "./failure";
import { openInput } from "./input";
import { size, write } from "./output";
import type { Session } from "./session";

const QUIET_MS = 300;

type Chunks = AsyncIterable<Uint8Array>;

async function startBar(total: number | undefined): Promise<SingleBar> {
  const { default: progress } = await import("cli-progress");
  const format = total ? "{bar} {percentage}%  {done} of {all}  {speed}/s" : "{done}  {speed}/s";
  const bar = new progress.SingleBar(
    { format, clearOnComplete: true, linewrap: true },
    progress.Presets.shades_classic,
  );
  bar.start(total ?? Number.MAX_SAFE_INTEGER, 0, { all: size(total ?? 0), done: "", speed: "" });
  return bar;
}

export async function* withProgress(chunks: Chunks, total?: number): Chunks {
  const start = performance.now();
  let bar: SingleBar | undefined;
  let done = 0;
  try {
    for await (const chunk of chunks) {
      yield chunk;
      done += chunk.length;
      const elapsedMs = performance.now() - start;
      if (process.stderr.isTTY && elapsedMs > QUIET_MS) bar ??= await startBar(total);
      bar?.update(done, { done: size(done), speed: size(Math.round((done * 1000) / elapsedMs)) });
    }
  } finally {
    bar?.stop();
  }
}

export async function upload(file: string): Promise<Chunks> {
  const stats = file === "-" ? undefined : await stat(file);
  if (stats?.isDirectory()) throw usageError(`${file} is a directory`);
  return withProgress(openInput(file), stats?.size || undefined);
}

async function* received(body: Chunks): Chunks {
  try {
    yield* body;
  } catch (cause) {
    throw new Error("the download broke off; if the network is sound, the server's log says why", {
      cause,
    });
  }
}

export function removeAtExit(path: string): void {
  process.once("exit", () => rmSync(path, { recursive: true, force: true }));
  process.once("SIGINT", () => process.exit(130)).once("SIGTERM", () => process.exit(143));
}

/** To standard output for "-". A file appears only once it is whole, and has passed `verify`. */
export async function download(
  session: Session,
  start: () => Promise<Response>,
  file: string,
  overwrites = false,
  verify = (chunks: Chunks): Chunks => chunks,
): Promise<void> {
  if (file !== "-" && existsSync(file)) {
    if (!(await stat(file)).isFile())
      throw usageError(`${file} is not a plain file; name one, or "-"`);
    if (!overwrites) throw usageError(`${file} exists; add --force to replace it`);
  }
  if (!existsSync(dirname(file))) throw usageError(`the folder ${dirname(file)} does not exist`);
  const { body, headers } = await start();
  const chunks = verify(received(body as unknown as Chunks));
  const total = Number(headers.get("content-length")) || undefined;
  if (file === "-") {
    for await (const chunk of process.stdout.isTTY ? chunks : withProgress(chunks, total))
      await write(chunk);
    return;
  }
  const partial = join(dirname(file), `.${randomUUID()}.part`);
  removeAtExit(partial);
  const output = createWriteStream(partial, { flush: true, highWaterMark: 1024 * 1024 });
  await pipeline(withProgress(chunks, total), output);
  await rename(partial, file);
  await session.show(
    { file, size: output.bytesWritten },
    `Saved ${file} (${size(output.bytesWritten)}).`,
  );
}
