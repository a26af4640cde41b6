import { createHash } from "node:crypto";
import { readdirSync, statSync } from "node:fs";
import { type ClientRequest, request } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import type { Database } from "better-sqlite3";
import { type Header, pack } from "tar-stream";
import { MARKER } from "@/lib/store/blobs/blob-store";
import { type Client, type Headers, listAll, ok } from "./client";
import type { TestServer } from "./server";

export function sha256(bytes: string | Uint8Array): string {
  return createHash("sha256").update(bytes).digest("hex");
}

/** The body of a GET that must succeed. */
export async function download(api: Client, path: string): Promise<Buffer> {
  const answer = await api.get(path);
  if (answer.status !== 200) await ok(answer, 200);
  return answer.bytes;
}

/** The text of every file or object that `P/files` or `P/objects` lists, by its name. */
export async function readContents(
  api: Client,
  listPath: string,
  query = "",
): Promise<Record<string, string>> {
  const contents: Record<string, string> = {};
  for (const { path, key = path } of await listAll(api, listPath + query)) {
    contents[key] = (await download(api, `${listPath}/${encodeURIComponent(key)}`)).toString();
  }
  return contents;
}

/** The rows of a storage export, each with its chunks joined. */
export function exportedObjects(file: Database): { key: string; bytes: Buffer }[] {
  const chunks = file.prepare("SELECT data FROM object_chunks WHERE key = ? ORDER BY seq").pluck();
  const rows = file.prepare<[], { key: string }>("SELECT * FROM objects ORDER BY key").all();
  return rows.map((row) => ({ ...row, bytes: Buffer.concat(chunks.all(row.key) as Buffer[]) }));
}

/** The size of each blob on a server's disk, by its hash. */
export function blobsOf({ dataDir }: TestServer): Record<string, number> {
  const folder = join(dataDir, "blobs");
  const sizes: Record<string, number> = {};
  for (const part of readdirSync(folder).filter((name) => name !== MARKER)) {
    for (const hash of readdirSync(join(folder, part))) {
      const size = statSync(join(folder, part, hash), { throwIfNoEntry: false })?.size;
      if (size !== undefined) sizes[hash] = size;
    }
  }
  return sizes;
}

export function tempFilesOf({ members }: TestServer): string[] {
  return members.flatMap(({ dataDir }) => readdirSync(join(dataDir, "primitives.tmp")));
}

export type TarEntry = Partial<Header> & { name: string; content?: string | Buffer };

export function tarOf(entries: TarEntry[]): Promise<Buffer> {
  const tar = pack();
  for (const { content = "", ...header } of entries) tar.entry(header, content);
  tar.finalize();
  return buffer(tar as AsyncIterable<Buffer>);
}

/** A request whose body the caller writes, in chunks unless a Content-Length is given. */
export function beginUpload(
  api: Client,
  path: string,
  headers: Headers = {},
  method = "PUT",
): { body: ClientRequest; status: Promise<number | undefined> } {
  const authorization = api.key && { authorization: `Bearer ${api.key}` };
  const body = request(api.url, { method, path, headers: { ...authorization, ...headers } });
  const status = new Promise<number | undefined>((resolve) => {
    body.on("response", (response) => resolve(response.resume().statusCode));
    body.on("error", () => resolve(undefined));
  });
  body.flushHeaders();
  return { body, status };
}
