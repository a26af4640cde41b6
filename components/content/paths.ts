// A folder is written as the prefix of what it holds: "" for the root, or else with a final slash.

export function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function baseName(path: string): string {
  return path.slice(folderOf(path).length);
}

/** The folders that lead to a path, outermost first and without the root. */
export function foldersTo(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
}
