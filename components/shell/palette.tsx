import { Command } from "cmdk";
import { Box, Search } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import { usePages } from "@/components/api/queries";
import { useSession } from "@/components/api/session";
import { TypeIcon } from "@/components/primitive/types";
import { Modal, useCloseDialog } from "@/components/ui/dialog";
import type { PrimitiveInfo } from "@/lib/primitives/schemas";
import type { GroupInfo } from "@/lib/workspace/schemas";
import { pagesFor } from "./pages";

interface Result {
  href: string;
  name: string;
  icon: ReactNode;
  note?: string;
}

interface Results {
  sections: Record<string, Result[]>;
  /** False while the rows on screen still belong to earlier text. */
  isCurrent: boolean;
  error: Error | null;
}

/** The server searches, so that every primitive and group is found however many there are. */
function useResults(text: string): Results {
  const { me, isAccount } = useSession();
  const search = text.trim().toLowerCase();
  const primitives = usePages<PrimitiveInfo>({
    path: "/v1/primitives",
    query: { search, limit: 8 },
  });
  const groups = usePages<GroupInfo>(
    { path: "/v1/groups", query: { search, limit: 5 } },
    { enabled: isAccount },
  );
  const lists = isAccount ? [primitives, groups] : [primitives];
  return {
    isCurrent: lists.every((list) => !list.isPending && !list.isPrevious),
    error: primitives.error ?? groups.error,
    sections: {
      Primitives: primitives.items.map(({ id, name, type, group }) => ({
        href: `/primitives/${id}`,
        name,
        icon: <TypeIcon type={type} />,
        note: group,
      })),
      Groups: groups.items.map(({ name }) => ({ href: `/groups/${name}`, name, icon: <Box /> })),
      Pages: pagesFor(me)
        .filter(({ name }) => name.toLowerCase().includes(search))
        .map(({ href, name, icon: Icon }) => ({ href, name, icon: <Icon /> })),
    },
  };
}

export function Palette(): ReactNode {
  const router = useRouter();
  const close = useCloseDialog();
  const [text, setText] = useState("");
  const [highlighted, setHighlighted] = useState("");
  // Enter may come before the answer for the last letter. It then waits for that answer.
  const [isChosen, setChosen] = useState(false);
  const { sections, isCurrent, error } = useResults(text);
  const hrefs = Object.values(sections).flatMap((results) => results.map(({ href }) => href));
  const target = hrefs.includes(highlighted) ? highlighted : hrefs[0];

  // Left to itself, the dialog would focus the wrapper around the input.
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => input.current?.focus(), []);

  function go(href: string): void {
    close();
    router.push(href);
  }
  useEffect(() => {
    if (isChosen && isCurrent && target) go(target);
  });

  return (
    <Modal label="Search" closeOnBackdrop className="max-w-xl">
      <Command
        label="Search primitives, groups and pages"
        shouldFilter={false}
        loop
        vimBindings={false}
        value={target ?? ""}
        onValueChange={(href) => isCurrent && setHighlighted(href)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          setChosen(true);
        }}
      >
        <div className="flex items-center gap-2.5 border-b px-4">
          <Search className="text-muted" />
          <Command.Input
            ref={input}
            placeholder="Jump to a primitive, group or page"
            value={text}
            onValueChange={(typed) => {
              setText(typed);
              setHighlighted("");
              setChosen(false);
            }}
            className="h-12 flex-1 text-base outline-none placeholder:text-muted"
          />
        </div>
        {isCurrent && (error || !target) && (
          <p role="status" className="px-4 py-8 text-center text-muted">
            {error?.message ?? "Nothing has that in its name."}
          </p>
        )}
        <Command.List hidden={!target} className="max-h-[60dvh] scroll-py-8 overflow-y-auto p-1.5">
          {Object.entries(sections).map(
            ([heading, results]) =>
              results.length > 0 && (
                <Command.Group
                  key={heading}
                  heading={<p className="px-2.5 py-1.5 text-muted text-xs">{heading}</p>}
                >
                  {results.map(({ href, name, icon, note }) => (
                    <Command.Item
                      key={href}
                      value={href}
                      onSelect={() => go(href)}
                      className="flex h-8 cursor-pointer items-center gap-2.5 rounded-md px-2.5 text-muted aria-selected:bg-hover"
                    >
                      {icon}
                      <span className="flex-1 truncate text-ink">{name}</span>
                      <span className="truncate text-xs">{note}</span>
                    </Command.Item>
                  ))}
                </Command.Group>
              ),
          )}
        </Command.List>
      </Command>
    </Modal>
  );
}
