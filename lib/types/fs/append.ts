// What is appended to a large file stays in its record, after the blob, until there is too much of
// it. Only then is the whole file stored anew.
import { createHash, type Hash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { ApiError } from "@/lib/core/errors";
import { MAX_CONTENT_BYTES, MAX_INLINE_BYTES, MIB } from "@/lib/core/limits";
import type { BlobHold } from "@/lib/primitives/content/blobs";
import { contentChunks } from "@/lib/primitives/content/read";
import { type Content, storeContent } from "@/lib/primitives/content/write";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import { type App, defineService } from "@/lib/workspace/app";
import type { FileItem } from "./files";
import { rewriteFile } from "./rewrite";
import type { FileInfo, FileText } from "./schemas";

const KEPT_HASHES = 1000;

/** Unfinished hashes of whole files, by their digests, so that the next append reads nothing. */
const openHashes = defineService(
  "open hashes",
  () => new LRUCache<string, Hash>({ max: KEPT_HASHES }),
);

async function openHashOf(app: App, file: FileItem): Promise<Hash> {
  const known = openHashes(app).get(file.attrs.sha256);
  if (known) return known.copy();
  const hash = createHash("sha256");
  for await (const chunk of contentChunks(app, file)) hash.update(chunk);
  return hash;
}

async function withLongerTail(hold: BlobHold, file: FileItem, added: Buffer): Promise<Content> {
  const { blob, body, attrs } = file;
  hold.add(blob as string);
  const hash = (await openHashOf(hold.app, file)).update(added);
  const sha256 = hash.copy().digest("hex");
  openHashes(hold.app).delete(attrs.sha256);
  openHashes(hold.app).set(sha256, hash);
  const tail = body ? Buffer.concat([body as Buffer, added]) : added;
  return { size: attrs.size + added.length, sha256, blob, body: tail };
}

export async function appendToFile(ctx: PrimitiveContext, input: FileText): Promise<FileInfo> {
  // Checking a long text has used up this turn.
  if (input.text.length > MIB) await setImmediate();
  const added = Buffer.from(input.text);
  async function* joined(file?: FileItem): AsyncGenerator<Buffer> {
    if (file) yield* contentChunks(ctx.app, file);
    yield added;
  }
  return rewriteFile(ctx, input, async (file, hold) => {
    if ((file?.attrs.size ?? 0) + added.length > MAX_CONTENT_BYTES) {
      const problem = `would take the file over ${MAX_CONTENT_BYTES} bytes`;
      throw new ApiError("payload_too_large", `text: ${problem}`);
    }
    const fitsTail = file?.blob && (file.body?.length ?? 0) + added.length <= MAX_INLINE_BYTES;
    return fitsTail ? withLongerTail(hold, file, added) : storeContent(hold, joined(file));
  });
}
