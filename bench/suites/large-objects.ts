// One 2 GiB object through curl: the server's memory, other callers' latency meanwhile, and the
// download beside nginx, which sends the same bytes from a file with sendfile.
import { createHash, randomBytes } from "node:crypto";
import { appendFileSync, chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  alternate,
  anonymousMegabytes,
  benchServer,
  type Figure,
  median,
  milliseconds,
  percentile,
  progress,
} from "@/bench/harness";
import { freePort, startPeer, tempFolder } from "@/bench/peer";
import { Client, ok } from "@/e2e/support/client";
import { createPrimitive } from "@/e2e/support/fixtures";
import { requireProgram } from "@/e2e/support/packages";
import { curl, shellLines } from "@/e2e/support/shell";

const BYTES = 2 ** 31;
const BLOCK_BYTES = 2 ** 24;

/** Returns the file's SHA-256. */
function writeLargeFile(file: string): string {
  const hash = createHash("sha256");
  for (let written = 0; written < BYTES; written += BLOCK_BYTES) {
    const block = randomBytes(BLOCK_BYTES);
    hash.update(block);
    appendFileSync(file, block, { flush: true, mode: 0o644 });
  }
  return hash.digest("hex");
}

async function startNginx(folder: string): Promise<Client> {
  requireProgram("/usr/sbin/nginx", "nginx-light");
  const port = await freePort();
  const temps = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  const config = `daemon off; pid nginx.pid; events {}
    http {
      access_log off; sendfile on; tcp_nopush on;
      ${temps.map((name) => `${name}_temp_path ${name};`).join(" ")}
      server { listen 127.0.0.1:${port}; root ${folder}; }
    }`;
  writeFileSync(join(folder, "nginx.conf"), config);
  // Started as root, it serves as nobody.
  chmodSync(folder, 0o755);
  const nginx = new Client(`http://127.0.0.1:${port}`);
  const args = ["-p", folder, "-c", "nginx.conf", "-e", "stderr"];
  await startPeer("/usr/sbin/nginx", args, () => ok(nginx.send("HEAD", "/large")));
  return nginx;
}

async function downloadRate(api: Client, path: string): Promise<number> {
  const command = `${curl(api, path)} -o /dev/null -w '%{size_download} %{speed_download}'`;
  const [size, rate = 0] = `${await shellLines(command)}`.split(" ").map(Number);
  if (size !== BYTES) throw new Error(`${path} gave ${size} bytes.`);
  return rate / 1e6;
}

export default async function largeObjects(): Promise<Figure[]> {
  progress("Writing a 2 GiB file");
  const folder = tempFolder();
  const sha256 = writeLargeFile(join(folder, "large"));
  const nginx = await startNginx(folder);
  const { api, pid } = await benchServer();
  const object = `${(await createPrimitive(api, "storage")).path}/objects/large`;
  const key = `${(await createPrimitive(api, "kv")).path}/keys/a`;
  await ok(api.put(key, { value: 0 }));

  const megabytesBefore = anonymousMegabytes(pid);
  let peakMegabytes = megabytesBefore;
  /** The p99 of another caller, who sets and gets a key by turns until `transfer` ends. */
  async function p99During(transfer: Promise<unknown>): Promise<number> {
    const times: number[] = [];
    const ended = transfer.then(() => true);
    while (!(await Promise.race([ended, sleep(2)]))) {
      times.push(await milliseconds(() => ok(api.put(key, { value: times.length }))));
      times.push(await milliseconds(() => ok(api.get(key))));
      peakMegabytes = Math.max(peakMegabytes, anonymousMegabytes(pid));
    }
    return percentile(times, 0.99);
  }

  progress("Uploading and downloading");
  const upload = milliseconds(async () => {
    const answer = await shellLines(`${curl(api, object)} -T large`, folder);
    if (JSON.parse(`${answer}`).sha256 !== sha256) throw new Error("The upload was altered.");
  });
  const uploadP99 = await p99During(upload);
  const downloadP99 = await p99During(downloadRate(api, object));
  const [ours, theirs] = await alternate(
    5,
    () => downloadRate(api, object),
    () => downloadRate(nginx, "/large"),
  );
  return [
    { name: "Upload, 2 GiB", unit: "MB/s", value: BYTES / 1e3 / (await upload) },
    {
      name: "Download, 2 GiB",
      unit: "MB/s",
      value: median(ours),
      peer: { name: "nginx", value: median(theirs) },
      target: { atLeast: 0.5 },
    },
    {
      name: "Memory growth, 2 GiB up and down",
      unit: "MB",
      value: peakMegabytes - megabytesBefore,
      target: { atMost: 100 },
    },
    {
      name: "Other calls during the upload, p99",
      unit: "ms",
      value: uploadP99,
      target: { atMost: 50 },
    },
    {
      name: "Other calls during a download, p99",
      unit: "ms",
      value: downloadP99,
      target: { atMost: 50 },
    },
  ];
}
