// A file is an item named by its path. A directory exists while any key starts with its path and a
// slash; `mkdir` stores an empty item under exactly that key, its marker.
import { ApiError, quote } from "@/lib/core/errors";
import type { View } from "@/lib/history/view";
import { typeByName, UNKNOWN_TYPE } from "@/lib/primitives/content/media-type";
import type { ContentAttrs } from "@/lib/primitives/content/write";
import { getItem, type Item, takeItems } from "@/lib/primitives/items";
import type { FileInfo } from "./schemas";

export interface FileTraits {
  /** As it was uploaded. It counts only where the file's name says nothing. */
  content_type?: string;
  executable?: true;
}

export type FileAttrs = ContentAttrs & FileTraits;
export type FileItem = Item<FileAttrs>;

/** Nothing in a filesystem expires, so its reads need no clock. */
export const ANY_TIME = 0;

export function isDirKey(key: string): boolean {
  return key.endsWith("/");
}

export function pathOf(key: string): string {
  return isDirKey(key) ? key.slice(0, -1) : key;
}

/** The keys of the directories that hold this key, outermost first, and its own if it is one. */
export function directoriesOf(key: string): string[] {
  const dirs: string[] = [];
  for (let end = key.indexOf("/"); end >= 0; end = key.indexOf("/", end + 1)) {
    dirs.push(key.slice(0, end + 1));
  }
  return dirs;
}

export function findItem(view: View, key: string): Promise<FileItem | undefined> {
  return getItem<FileAttrs>(view, key, ANY_TIME, "meta");
}

export async function holdsAnything(view: View, dir: string): Promise<boolean> {
  return (await takeItems(view, { prefix: dir }, ANY_TIME, 1)).length > 0;
}

export function isDirectory(view: View, path: string): Promise<boolean> {
  return holdsAnything(view, `${path}/`);
}

/** `dir` is a directory's key, or "" for the root. */
export async function requireDirectory(view: View, dir: string): Promise<void> {
  const path = pathOf(dir);
  if (dir === "" || (await isDirectory(view, path))) return;
  throw (await findItem(view, path)) ? notADirectory(path) : noSuchPath(path);
}

export function noSuchPath(path: string): ApiError {
  return new ApiError("not_found", `there is no file or directory ${quote(path)}`);
}

export function notADirectory(path: string): ApiError {
  return new ApiError("conflict", `${quote(path)} is a file, not a directory`);
}

export function notAFile(path: string): ApiError {
  return new ApiError("conflict", `${quote(path)} is a directory, not a file`);
}

export function contentTypeOf({ key, attrs }: FileItem): string {
  return typeByName(key) ?? attrs.content_type ?? UNKNOWN_TYPE;
}

/** A directory that has no marker is described by its key alone. */
export function describeEntry(key: string, item?: FileItem): FileInfo {
  const file = isDirKey(key) ? undefined : item;
  return {
    path: pathOf(key),
    type: file ? "file" : "dir",
    size: file?.attrs.size ?? 0,
    content_type: file ? contentTypeOf(file) : null,
    sha256: file?.attrs.sha256 ?? null,
    version: item?.version ?? null,
    created_at: item?.created_at ?? null,
    updated_at: item?.updated_at ?? null,
  };
}

export async function describeDirectory(view: View, dir: string): Promise<FileInfo> {
  return describeEntry(dir, await findItem(view, dir));
}
