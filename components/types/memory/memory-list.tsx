import { Brain, MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import { ListSearch } from "@/components/list/list-search";
import { countOf, ListStatus } from "@/components/list/list-status";
import { RowFacts } from "@/components/list/row-parts";
import { SelectionBar } from "@/components/list/selection-bar";
import { useTicks } from "@/components/list/use-ticks";
import { VirtualList } from "@/components/list/virtual-list";
import { usePrimitive } from "@/components/primitive/context";
import { useItemCount } from "@/components/primitive/use-item-count";
import { Badge } from "@/components/ui/badge";
import { NewButton } from "@/components/ui/dialog";
import { plural } from "@/components/ui/format";
import { Highlighted } from "@/components/ui/highlighted";
import { Menu, removal } from "@/components/ui/menu";
import { Notice } from "@/components/ui/notice";
import { Empty } from "@/components/ui/states";
import { Ago, Expiring } from "@/components/ui/time";
import { DAY_MS, MAX_RECALL_ITEMS } from "@/lib/core/limits";
import { FilterBar } from "./filter-bar";
import { ForgetDialog, ForgetFilteredDialog } from "./forget-dialogs";
import { NewMemoryDialog } from "./memory-dialog";
import { useExampleRemember } from "./requests";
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
  const ticks = useTicks(list.items, ({ id }) => id);
  const total = useItemCount(list.hasMore && !filter);
  const example = useExampleRemember();
  const warning = list.pages[0]?.warning;
  const initial = { thread: values.thread ?? undefined, tags: values.tags ?? undefined };

  function onForgotten(): void {
    if (selected && (ticks.items.length === 0 || ticks.keys.has(selected))) onOpen(null);
    ticks.clear();
  }

  return (
    <>
      <ListSearch
        label="Ask or search"
        value={values.query ?? ""}
        onChange={(query) => set({ query: query || null })}
        list={list}
        onEnter={(first) => first && onOpen(first.id)}
        className="border-b-0"
      >
        {can("memory_remember") && (
          <NewButton dialog={<NewMemoryDialog initial={initial} onCreated={onOpen} />}>
            New memory
          </NewButton>
        )}
      </ListSearch>
      <FilterBar search={search} />
      {warning && (
        <Notice tone="warning" banner>
          {warning}
        </Notice>
      )}
      <VirtualList
        scope={JSON.stringify(search.request)}
        label="Memories"
        list={list}
        keyOf={({ id }) => id}
        rowHeight={ROW_HEIGHT}
        selected={selected}
        onOpen={({ id }) => onOpen(id)}
        ticks={can("memory_forget") && ticks}
        needs="memory_recall"
        onClearFilters={Boolean(filter || values.query) && (() => set(NO_SEARCH))}
        empty={
          <Empty icon={Brain} title="No memories yet">
            {can("memory_remember") && "Add one with New memory."}
          </Empty>
        }
      >
        {(memory) => <MemoryRow memory={memory} />}
      </VirtualList>
      {ticks.items.length > 0 ? (
        <SelectionBar
          ticks={ticks}
          verb="Forget"
          dialog={<ForgetDialog memories={ticks.items} onDone={onForgotten} />}
        />
      ) : (
        <ListStatus
          count={describeCount(list, total)}
          calls={{
            [values.query ? "Recall these memories" : "List these memories"]: search.request,
            "Remember something": example,
          }}
        >
          <Menu
            label="Actions for these memories"
            items={[
              // With a query, the filter would take more than the list shows.
              can("memory_forget") &&
                filter !== undefined &&
                !values.query &&
                removal(
                  "Forget all that meet the filter",
                  <ForgetFilteredDialog filter={filter} onDone={onForgotten} />,
                ),
            ]}
          />
        </ListStatus>
      )}
    </>
  );
}

function describeCount(list: Search["list"], total: number | undefined): string {
  if (total !== undefined) return plural(total, "memory", "memories");
  const mode = list.pages[0]?.mode;
  if (!mode || list.error) return countOf(list, "memory", "memories");
  const { length } = list.items;
  const found = length === MAX_RECALL_ITEMS ? `Best ${length}` : plural(length, "match", "matches");
  return `${found}, by ${mode === "hybrid" ? "words and meaning" : "words"}`;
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
        <RowFacts>
          <Expiring at={expires_at} />
          {isRecent ? <Ago at={occurred_at} /> : DATE.format(occurred_at)}
        </RowFacts>
      </div>
    </div>
  );
}
