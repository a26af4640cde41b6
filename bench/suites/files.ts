// Forks of a small filesystem and a large one, and a real tree beside the same work on local disk.
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import {
  alternate,
  benchServer,
  type Figure,
  median,
  milliseconds,
  progress,
} from "@/bench/harness";
import { range } from "@/bench/kv-data";
import { tempFolder } from "@/bench/peer";
import { type Client, ok } from "@/e2e/support/client";
import { blobsOf, tarOf } from "@/e2e/support/content";
import { Files } from "@/e2e/support/files";
import { fork } from "@/e2e/support/fixtures";
import { ROOT, type TestServer } from "@/e2e/support/server";
import { curl, shellLines } from "@/e2e/support/shell";

const FORKS = 200;
const PATTERN = "function use(Router|SearchParams)\\(";

/** One file in a hundred is large enough to be a blob. */
async function filledFiles(api: Client, count: number): Promise<Files> {
  const files = await Files.create(api);
  const entries = range(count).map((index) => ({
    name: `${index % 1000}/${index}`,
    content: randomBytes(index % 100 === 0 ? 70_000 : 200),
  }));
  const unpacked = await ok(api.put(`${files.path}/archive`, await tarOf(entries)));
  if (unpacked.files !== count) throw new Error(`${unpacked.files} of ${count} files arrived.`);
  return files;
}

async function forkFigures(server: TestServer): Promise<Figure[]> {
  const { api } = server;
  progress("Loading 100,000 files");
  const [large, small] = [await filledFiles(api, 100_000), await filledFiles(api, 100)];
  const blobBytes = (): number => Object.values(blobsOf(server)).reduce((sum, size) => sum + size);
  const bytesBefore = blobBytes();
  /** A write comes first, so that no fork is of an unchanged source. */
  async function timeFork(files: Files): Promise<number> {
    await ok(files.put("changing", randomBytes(200)));
    return milliseconds(() => fork(api, files.primitive));
  }
  const [largeTimes, smallTimes] = await alternate(
    FORKS,
    () => timeFork(large),
    () => timeFork(small),
  );
  return [
    {
      name: "Fork, 100,000 files",
      unit: "ms",
      value: median(largeTimes),
      peer: { name: "100 files", value: median(smallTimes) },
      target: { atMost: 1.5 },
    },
    {
      name: "Blob bytes added by those forks",
      unit: "bytes",
      value: blobBytes() - bytesBefore,
      target: { atMost: 0 },
    },
  ];
}

async function treeFigures({ api }: TestServer): Promise<Figure[]> {
  progress("The next package: unpacking, searching and packing");
  const folder = tempFolder();
  const run = (script: string): Promise<string[]> => shellLines(script, folder);
  await run(
    `tar -cf tree.tar --hard-dereference -C '${join(ROOT, "node_modules/next")}' .; mkdir tree; sync`,
  );
  const files = await Files.create(api);
  const archive = curl(api, `${files.path}/archive`);
  async function compare(
    name: string,
    ours: () => Promise<unknown>,
    peer: string,
    script: string,
    rounds = 3,
  ): Promise<Figure> {
    const [ourTimes, peerTimes] = await alternate(
      rounds,
      () => milliseconds(ours),
      () => milliseconds(() => run(script)),
    );
    return {
      name,
      unit: "ms",
      value: median(ourTimes),
      peer: { name: peer, value: median(peerTimes) },
    };
  }
  return [
    await compare(
      "Unpack the next package",
      () => run(`${archive} -T tree.tar`),
      "tar and sync",
      "tar -xf tree.tar -C tree; sync -f tree",
      1,
    ),
    await compare(
      "Search it",
      () => files.grep({ pattern: PATTERN }),
      "grep -r",
      `grep -rnIE '${PATTERN}' tree`,
    ),
    await compare(
      "Pack it",
      () => run(`${archive} | wc -c`),
      "tar and gzip -1",
      "tar -c tree | gzip -1 | wc -c",
    ),
  ];
}

export default async function files(): Promise<Figure[]> {
  const server = await benchServer();
  return [...(await forkFigures(server)), ...(await treeFigures(server))];
}
