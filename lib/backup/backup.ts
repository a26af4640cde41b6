import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { type Pack, pack } from "tar-stream";
import { withChecksum } from "@/lib/core/backup-checksum";
import { ignoreLateErrors } from "@/lib/core/late-errors";
import { type NamedBlob, verifiedBlob } from "@/lib/primitives/content/named-blobs";
import { MARKER } from "@/lib/store/blobs/blob-store";
import type { App } from "@/lib/workspace/app";
import { recordAudit } from "@/lib/workspace/audit";
import { type Context, writeAs } from "@/lib/workspace/callers";
import { meter } from "@/lib/workspace/meter";
import { keepBlobs } from "./blob-guard";
import { blobEntry } from "./format";
import { spooledParts } from "./spool";

function addEntry(
  tar: Pack,
  name: string,
  size: number,
  content: Buffer[] | AsyncIterable<Buffer>,
): Promise<void> {
  const entry = tar.entry({ name, size, mode: 0o600 });
  return pipeline(content, entry as unknown as NodeJS.WritableStream);
}

/** A damaged blob fails the backup, which would otherwise pass for a sound one. */
async function addBlobs({ blobs }: App, tar: Pack, list: NamedBlob[]): Promise<void> {
  for (const blob of list) {
    await addEntry(tar, blobEntry(blob.hash), blob.size, verifiedBlob(blobs, blob));
  }
}

async function fill(app: App, tar: Pack): Promise<void> {
  for await (const { name, bytes } of spooledParts(app)) {
    if (name) await addEntry(tar, name, bytes.length, [bytes]);
    else await addBlobs(app, tar, JSON.parse(bytes.toString()));
  }
  tar.finalize();
}

/** The whole workspace as of one instant. Read `content` to its end, or destroy it. */
export async function backUp(ctx: Context): Promise<{ filename: string; content: Readable }> {
  const { app } = ctx;
  // Blobs come last, when an outage could only cut the archive short and not name its cause.
  await app.blobs.size(MARKER);
  await meter(app).save();
  await writeAs(ctx, (tx) => recordAudit(tx, ctx, {}));
  const release = await keepBlobs(app);
  // Its failure reaches whoever reads `content`.
  const tar = ignoreLateErrors(pack());
  const content = Readable.from(withChecksum(tar as AsyncIterable<Buffer>), { objectMode: false });
  content.once("close", () => tar.destroy());
  fill(app, tar)
    .catch((error) => tar.destroy(error))
    .finally(release);
  const time = new Date(app.now()).toISOString().replace(/[-:]|\.\d+/g, "");
  return { filename: `primitives-${time}.tar`, content };
}
