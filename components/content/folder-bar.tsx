import { House } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Toolbar } from "@/components/ui/layout";
import { baseName, foldersTo } from "./paths";

/** Folders further up than this are reached through the first one shown. */
const MAX_SHOWN = 4;

interface Props {
  folder: string;
  onOpen: (folder: string) => unknown;
  /** The folder's actions. */
  children: ReactNode;
}

/** The current folder, which is where uploads go. */
export function FolderBar({ folder, onOpen, children }: Props): ReactNode {
  const folders = foldersTo(folder);
  const skipped = folders.length > MAX_SHOWN ? folders.at(-MAX_SHOWN) : undefined;
  return (
    <Toolbar className="min-h-0 flex-nowrap gap-0 px-2 py-1">
      <nav aria-label="Current folder" className="flex min-w-0 flex-1 flex-wrap items-center">
        <Button variant="ghost" icon={House} label="Top folder" onClick={() => onOpen("")} />
        {folders.slice(-MAX_SHOWN).map((prefix) => (
          <Fragment key={prefix}>
            <span aria-hidden className="text-line-strong">
              /
            </span>
            <Button
              variant="ghost"
              aria-current={prefix === folder ? "location" : undefined}
              onClick={() => onOpen(prefix)}
              className="max-w-40 px-1.5 font-mono text-xs aria-[current]:text-ink"
            >
              <span title={prefix} className="truncate">
                {prefix === skipped ? "…" : baseName(prefix.slice(0, -1)) || "(no name)"}
              </span>
            </Button>
          </Fragment>
        ))}
      </nav>
      {children}
    </Toolbar>
  );
}
