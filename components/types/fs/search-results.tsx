import type { ReactNode } from "react";
import { FileRow } from "@/components/content/rows";
import { countOf, ListStatus } from "@/components/list/list-status";
import { VirtualList } from "@/components/list/virtual-list";
import { Checkbox, Input } from "@/components/ui/fields";
import { Highlighted } from "@/components/ui/highlighted";
import { Toolbar } from "@/components/ui/layout";
import { Segmented } from "@/components/ui/segmented";
import { usePlace } from "./use-place";
import type { Search } from "./use-search";

const MODES = { text: "Text", regex: "Regex", names: "Names" };
const CHARS_BEFORE_MATCH = 16;
const LINE_ROW_HEIGHT = 46;

export function SearchResults({ search }: { search: Search }): ReactNode {
  const { values, set, request, list } = search;
  const { path, line, openFile } = usePlace();
  const isByName = values.mode === "names";
  return (
    <>
      <Toolbar className="gap-x-3">
        <Segmented
          label="Search for"
          options={MODES}
          value={values.mode}
          onChange={(mode) => set({ mode })}
        />
        {!isByName && (
          <>
            <Checkbox
              checked={values.case}
              onChange={({ target }) => set({ case: target.checked })}
            >
              Match case
            </Checkbox>
            <Input
              aria-label="Only files like"
              placeholder="Only files like *.ts or src/**"
              value={values.glob}
              onChange={({ target }) => set({ glob: target.value })}
              className="font-mono"
            />
          </>
        )}
      </Toolbar>
      <VirtualList
        key={values.mode}
        label={isByName ? "Matching files" : "Matching lines"}
        list={list}
        scope={values.search}
        rowHeight={isByName ? undefined : LINE_ROW_HEIGHT}
        keyOf={(found) => `${found.path}:${found.line}`}
        selected={`${path}:${isByName ? undefined : line}`}
        onOpen={(found) => openFile(found.path, found.line)}
        onClearFilters={() => set({ search: "" })}
      >
        {(found) =>
          found.line === undefined ? (
            <FileRow name={found.path} info={found} />
          ) : (
            <span className="grid min-w-0 gap-0.5 font-mono text-xs">
              <span title={found.path} className="flex min-w-0 text-muted">
                <span className="truncate">{found.path}</span>:{found.line}
              </span>
              <span className="truncate">
                <Marked text={found.text} values={values} />
              </span>
            </span>
          )
        }
      </VirtualList>
      <ListStatus
        count={isByName ? countOf(list, "file") : countOf(list, "match", "matches")}
        calls={{ "Run this search": request }}
      />
    </>
  );
}

/** Only plain text is marked: a regex that the server runs in linear time could stall the page. */
function Marked({ text, values }: { text: string; values: Search["values"] }): ReactNode {
  const fold = (part: string): string => (values.case ? part : part.toLowerCase());
  const start = values.mode === "text" ? fold(text).indexOf(fold(values.search)) : -1;
  if (start < 0) return text;
  const from = Math.max(0, start - CHARS_BEFORE_MATCH);
  const match: [number, number] = [start - from, start - from + values.search.length];
  return (
    <>
      {text.slice(0, from).trim() && "…"}
      <Highlighted text={text.slice(from)} highlights={[match]} />
    </>
  );
}
