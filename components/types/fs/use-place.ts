import { parseAsInteger, parseAsString, useQueryStates } from "nuqs";
import { folderOf } from "@/components/content/paths";

const PARAMETERS = { path: parseAsString, line: parseAsInteger, dir: parseAsString };

export interface Place {
  /** The open file. */
  path: string | null;
  line: number | undefined;
  /** The folder that was last chosen, or else the open file's. */
  folder: string;
  openFile: (path: string, line?: number) => void;
  closeFile: () => void;
  chooseFolder: (folder: string) => void;
  /** Follows a file or a folder that was moved, or deleted if there is no `to`. */
  follow: (from: string, to?: string) => void;
}

/** Where the user is in the filesystem, kept in the URL. */
export function usePlace(): Place {
  const [{ path, line, dir }, set] = useQueryStates(PARAMETERS, { history: "push" });
  const folder = dir ?? folderOf(path ?? "");
  return {
    path: path || null,
    line: line && line > 0 ? line : undefined,
    folder,
    openFile: (path, line) => set({ path, line: line ?? null, dir: null }),
    closeFile: () => set({ path: null, line: null, dir: folder || null }),
    chooseFolder: (dir) => set({ dir }, { history: "replace" }),
    follow(from, to) {
      function moved(old: string | null): string | null {
        if (old === null || !`${old}/`.startsWith(`${from}/`)) return old;
        return to === undefined ? null : to + old.slice(from.length);
      }
      set({ path: moved(path), line: null, dir: moved(dir) });
    },
  };
}
