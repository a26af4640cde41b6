import { Readable } from "node:stream";
import { keyAfter } from "@/lib/core/key-order";
import { Pace } from "@/lib/core/pace";
import { encodeCursor, mapPage, takePage } from "@/lib/core/pages";
import type { View } from "@/lib/history/view";
import { type Download, downloadOf, openContent, withContent } from "@/lib/primitives/content/read";
import { readData } from "@/lib/primitives/data";
import { itemsAndPrefixes } from "@/lib/primitives/list-items";
import type { PrimitiveContext } from "@/lib/primitives/rows";
import {
  ANY_TIME,
  contentTypeOf,
  describeDirectory,
  describeEntry,
  directoriesOf,
  type FileAttrs,
  type FileItem,
  findItem,
  isDirectory,
  noSuchPath,
  notAFile,
  pathOf,
  requireDirectory,
} from "./files";
import { globMatcher, spansDirectories } from "./glob";
import { excerptOf } from "./lines";
import type { FileInfo, FilePage, ListFiles } from "./schemas";

export function stat(ctx: PrimitiveContext, path: string): Promise<FileInfo> {
  return readData(ctx, async (view) => {
    const file = await findItem(view, path);
    if (file) return describeEntry(path, file);
    if (await isDirectory(view, path)) return describeDirectory(view, `${path}/`);
    throw noSuchPath(path);
  });
}

/** Says why there is no file at a path. */
export async function refuseMissingFile(ctx: PrimitiveContext, path: string): Promise<never> {
  throw (await readData(ctx, (view) => isDirectory(view, path)))
    ? notAFile(path)
    : noSuchPath(path);
}

export function getFile<T>(
  ctx: PrimitiveContext,
  path: string,
  lines: { first: number; last: number } | undefined,
  answer: (download: Download) => Promise<T>,
): Promise<T> {
  return withContent<FileAttrs, T>(ctx, path, (file) => {
    if (!file) return refuseMissingFile(ctx, path);
    const headers = { "x-version": String(file.version) };
    const download = downloadOf(ctx.app, file, contentTypeOf(file), headers);
    if (!lines) return answer(download);

    const open = (): Readable => {
      const content = openContent(ctx.app, file);
      const source = Buffer.isBuffer(content) ? Readable.from(content) : content;
      return excerptOf(source, lines.first, lines.last);
    };
    return answer({ ...download, open, isExcerpt: true });
  });
}

interface Listed {
  key: string;
  info: FileInfo;
}

/** Entries in key order, each directory coming just before what it holds. */
async function* listEntries(view: View, query: ListFiles): AsyncGenerator<Listed> {
  const { dir, limit, cursor, glob } = query;
  const isDeep = query.recursive || spansDirectories(glob ?? "");
  const delimiter = isDeep ? undefined : "/";
  const listing = { prefix: dir, start: keyAfter(dir), delimiter, limit, cursor };
  let previous = cursor ?? dir;
  for await (const found of itemsAndPrefixes<FileAttrs>(view, listing, ANY_TIME)) {
    if (typeof found === "string") {
      yield { key: found, info: await describeDirectory(view, found) };
      continue;
    }
    const item: FileItem = found;
    for (const key of isDeep ? directoriesOf(pathOf(item.key)) : []) {
      if (!previous.startsWith(key)) yield { key, info: describeEntry(key) };
    }
    yield { key: item.key, info: describeEntry(item.key, item) };
    previous = item.key;
  }
}

export async function listFiles(ctx: PrimitiveContext, query: ListFiles): Promise<FilePage> {
  const { dir, type, limit, cursor } = query;
  const matches = globMatcher(query.glob, dir);
  async function* wanted(view: View): AsyncGenerator<Listed> {
    const pace = new Pace();
    for await (const listed of listEntries(view, query)) {
      if ((!type || listed.info.type === type) && matches(listed.info.path)) yield listed;
      if (pace.isTurnOver) await pace.breathe();
    }
  }
  const page = await readData(ctx, async (view) => {
    if (cursor === undefined) await requireDirectory(view, dir);
    return takePage(wanted(view), { limit, cursorOf: ({ key }) => encodeCursor(key) });
  });
  return mapPage(page, ({ info }) => info);
}
