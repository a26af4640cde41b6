import { Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { untilExpiry, useItem } from "@/components/api/queries";
import { formatJson } from "@/components/editing/json-text";
import { ItemHeader } from "@/components/item/item-header";
import { Missing } from "@/components/item/placeholders";
import { usePrimitive } from "@/components/primitive/context";
import { CopyBlock } from "@/components/ui/copy";
import { DialogButton } from "@/components/ui/dialog";
import { Facts } from "@/components/ui/facts";
import { formatDateTime } from "@/components/ui/format";
import { Highlighted } from "@/components/ui/highlighted";
import { PageBody } from "@/components/ui/layout";
import { Loaded } from "@/components/ui/states";
import { Ago, Countdown } from "@/components/ui/time";
import type { Memory } from "@/lib/types/memory/schemas";
import { ForgetDialog } from "./forget-dialogs";
import { EditMemoryDialog } from "./memory-dialog";
import { useMemoryRequest } from "./requests";
import { formatTags } from "./tags";
import { NO_SEARCH, type Search } from "./use-search";

interface Props {
  id: string;
  search: Search;
  onForgotten: () => unknown;
}

export function MemoryDetail({ id, search, onForgotten }: Props): ReactNode {
  const query = useItem<Memory>(useMemoryRequest(id), {
    refetchInterval: ({ state }) => untilExpiry(state.data),
  });
  return (
    <Loaded query={query}>
      {(memory) =>
        memory ? (
          <>
            <Header memory={memory} onForgotten={onForgotten} />
            <Content memory={memory} search={search} />
          </>
        ) : (
          <Missing noun="memory" name={id} fate="was forgotten, has expired" />
        )
      }
    </Loaded>
  );
}

function Header({
  memory,
  onForgotten,
}: {
  memory: Memory;
  onForgotten: () => unknown;
}): ReactNode {
  const { can } = usePrimitive();
  const { id, version, occurred_at, updated_at, expires_at } = memory;
  const request = useMemoryRequest(id);
  const body = { text: "New text", if_version: version };
  return (
    <ItemHeader
      noun="memory"
      name={id}
      verb="Forget"
      actions={
        can("memory_remember") && (
          <DialogButton variant="ghost" icon={Pencil} dialog={<EditMemoryDialog memory={memory} />}>
            Edit
          </DialogButton>
        )
      }
      calls={{
        "Get this memory": request,
        "Change it, unless it has changed": can("memory_remember") && {
          ...request,
          method: "PATCH",
          body,
        },
        "Forget it": can("memory_forget") && { ...request, method: "DELETE" },
      }}
      deleteDialog={
        can("memory_forget") && <ForgetDialog memories={[memory]} onDone={onForgotten} />
      }
    >
      <Facts
        items={{
          Version: version,
          Occurred: formatDateTime(occurred_at),
          Updated: <Ago at={updated_at} />,
          Expires: <Countdown to={expires_at} />,
        }}
      />
    </ItemHeader>
  );
}

function Content({ memory, search }: { memory: Memory; search: Search }): ReactNode {
  const { id, text, thread, tags, metadata } = memory;
  const found = search.list.items.find((row) => row.id === id && row.text === text);
  return (
    <PageBody className="mx-0 max-w-3xl md:p-4">
      <p dir="auto" className="wrap-anywhere whitespace-pre-wrap text-base">
        <Highlighted text={text} highlights={found?.highlights} />
      </p>
      {thread !== null && (
        <Part title="Thread">
          <FilterLink onClick={() => search.set({ ...NO_SEARCH, thread })}>{thread}</FilterLink>
        </Part>
      )}
      {tags.length > 0 && (
        <Part title="Tags">
          {tags.map((tag) => (
            <FilterLink key={tag} onClick={() => search.set({ tags: formatTags([tag]) })}>
              {tag}
            </FilterLink>
          ))}
        </Part>
      )}
      {metadata.text !== "{}" && (
        <Part title="Metadata">
          <div className="min-w-0 flex-1">
            <CopyBlock label="Metadata" text={formatJson(metadata.text)} />
          </div>
        </Part>
      )}
    </PageBody>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="grid grid-cols-1 gap-1.5">
      <h3 className="text-muted text-xs">{title}</h3>
      <div className="flex flex-wrap gap-1.5">{children}</div>
    </section>
  );
}

function FilterLink({
  onClick,
  children,
}: {
  onClick: () => unknown;
  children: string;
}): ReactNode {
  return (
    <button
      type="button"
      title="Show all memories with this"
      onClick={onClick}
      className="h-6 max-w-full truncate rounded bg-hover px-2 hover:bg-accent-soft hover:text-accent"
    >
      {children}
    </button>
  );
}
