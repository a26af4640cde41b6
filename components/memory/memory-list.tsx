import { Brain, MessagesSquare, Plus, Timer } from "lucide-react";
import { type ReactNode, useState } from "react";
import { usePrimitive } from "@/components/primitive/context";
import { Badge } from "@/components/ui/badge";
import { DialogButton } from "@/components/ui/dialog";
import { SearchInput } from "@/components/ui/fields";
import { Highlighted } from "@/components/ui/highlighted";
import { Toolbar } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { Empty, ListStates, NotAllowed } from "@/components/ui/states";
import { Ago, Countdown } from "@/components/ui/time";
import { VirtualList } from "@/components/ui/virtual-list";
import { DAY_MS } from "@/lib/core/limits";
import { FilterBar } from "./filter-bar";
import { ListBar } from "./list-bar";
import { NewMemoryDialog } from "./memory-dialog";
import { NO_SEARCH, type Row, type Search } from "./use-search";

const ROW_HEIGHT = 76;
const SHOWN_TAGS = 2;
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

interface Props {
  search: Search;
  selected: string | null;
  onOpen: (id: string | null) => unknown;
}

export function MemoryList({ search, selected, onOpen }: Props): ReactNode {
  const { can } = usePrimitive();
  const { values, set, filter, list } = search;
  const [ticks, setTicks] = useState<ReadonlySet<string>>(new Set());
  // Only rows in the list count, so that a bulk forget takes nothing that is out of sight.
  const ticked = list.items.filter(({ id }) => ticks.has(id));
  const warning = list.pages[0]?.warning;
  const initial = { thread: values.thread ?? undefined, tags: values.tags ?? undefined };

  function onForgotten(): void {
    if (selected && (ticked.length === 0 || ticks.has(selected))) onOpen(null);
    setTicks(new Set());
  }

  return (
    <>
      <Toolbar className="flex-nowrap border-b-0">
        <form
          className="flex min-w-0 flex-1"
          onSubmit={(event) => {
            event.preventDefault();
            if (list.items[0] && !list.isPrevious) onOpen(list.items[0].id);
          }}
        >
          <SearchInput
            label="Ask or search"
            value={values.query ?? ""}
            onChange={(query) => set({ query: query || null })}
          />
        </form>
        {can("memory_remember") && (
          <DialogButton
            variant="primary"
            icon={Plus}
            dialog={<NewMemoryDialog initial={initial} onCreated={onOpen} />}
          >
            New memory
          </DialogButton>
        )}
      </Toolbar>
      <FilterBar search={search} />
      {warning && (
        <Notice tone="warning" className="rounded-none px-4">
          {warning}
        </Notice>
      )}
      {can("memory_recall") ? (
        <ListStates
          list={list}
          onClearFilters={Boolean(filter || values.query) && (() => set(NO_SEARCH))}
          empty={
            <Empty icon={Brain} title="No memories yet">
              {can("memory_remember") && "Add one with New memory, or with the curl command below."}
            </Empty>
          }
        >
          <VirtualList
            key={JSON.stringify(search.request)}
            label="Memories"
            list={list}
            keyOf={({ id }) => id}
            rowHeight={ROW_HEIGHT}
            selected={selected}
            onOpen={({ id }) => onOpen(id)}
            ticks={can("memory_forget") ? { keys: ticks, onChange: setTicks } : undefined}
          >
            {(memory) => <MemoryRow memory={memory} />}
          </VirtualList>
        </ListStates>
      ) : (
        <NotAllowed needs="memory_recall" />
      )}
      <ListBar
        search={search}
        ticked={ticked}
        onUntick={() => setTicks(new Set())}
        onForgotten={onForgotten}
      />
    </>
  );
}

function MemoryRow({ memory }: { memory: Row }): ReactNode {
  const { text, highlights, score, thread, tags, occurred_at, expires_at } = memory;
  const isRecent = Math.abs(Date.now() - occurred_at) < DAY_MS && occurred_at <= memory.updated_at;
  return (
    <div className="flex min-w-0 flex-1 flex-col justify-center gap-1 self-stretch border-b">
      <p dir="auto" className="wrap-anywhere line-clamp-2">
        <Highlighted text={text} highlights={highlights} excerpt />
      </p>
      <div className="flex h-5 items-center gap-2 text-muted text-xs tabular-nums">
        {score !== undefined && (
          <Badge tone="accent">
            <span className="sr-only">Score</span> {score.toFixed(2)}
          </Badge>
        )}
        {thread !== null && (
          <span className="flex min-w-0 items-center gap-1">
            <MessagesSquare className="size-3" />
            <span className="truncate">{thread}</span>
          </span>
        )}
        <span className="truncate">
          {tags.slice(0, SHOWN_TAGS).map((tag) => `#${tag} `)}
          {tags.length > SHOWN_TAGS && `+${tags.length - SHOWN_TAGS}`}
        </span>
        <span className="ml-auto flex shrink-0 items-center gap-2">
          {expires_at !== null && (
            <span className="flex items-center gap-1 text-warning">
              <Timer className="size-3" />
              <Countdown to={expires_at} />
            </span>
          )}
          {isRecent ? <Ago at={occurred_at} /> : DATE.format(occurred_at)}
        </span>
      </div>
    </div>
  );
}
