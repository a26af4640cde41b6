import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { StartupError } from "@/lib/core/errors";
import type { BlobStore } from "./blob-store";
import { FolderBlobs } from "./folder-blobs";
import { S3Blobs } from "./s3-blobs";
import { badBlobUrl, s3Settings } from "./s3-url";

export function cannotUseBlobs(place: string, error: unknown): StartupError {
  const { message, code } = error as NodeJS.ErrnoException;
  return new StartupError(`Cannot keep blobs in ${place}: ${message || code}`);
}

async function openFolder(folder: string): Promise<BlobStore> {
  try {
    const blobs = new FolderBlobs(folder);
    await blobs.removeOldCopies();
    return blobs;
  } catch (error) {
    throw cannotUseBlobs(folder, error);
  }
}

async function openBucket(url: URL): Promise<BlobStore> {
  const blobs = await S3Blobs.open(s3Settings(url, process.env));
  await blobs.probe().catch((error) => Promise.reject(cannotUseBlobs(blobs.place, error)));
  return blobs;
}

/** `text` is the value of PRIMITIVES_BLOB_URL. No message repeats it, as it may hold a secret. */
export async function openBlobs(text: string | undefined, dataDir: string): Promise<BlobStore> {
  if (text === undefined) return openFolder(join(dataDir, "blobs"));
  const url = URL.canParse(text) && !/%(?![0-9a-f]{2})/i.test(text) ? new URL(text) : undefined;
  if (url?.protocol === "s3:") return openBucket(url);
  if (url?.protocol === "file:" && !url.host) return openFolder(fileURLToPath(url));
  throw badBlobUrl(
    "must be s3://bucket/prefix or file:///absolute/folder, with any / or % in a secret percent-encoded",
  );
}
