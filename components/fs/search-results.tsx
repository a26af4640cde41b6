import type { ReactNode } from "react";
import { useDebounce } from "use-debounce";
import { usePages } from "@/components/api/queries";
import { FileRow } from "@/components/content/rows";
import { usePrimitive } from "@/components/primitive/context";
import { Checkbox, Input } from "@/components/ui/fields";
import { Highlighted } from "@/components/ui/highlighted";
import { Toolbar } from "@/components/ui/layout";
import { countOf, ListStatus } from "@/components/ui/list-status";
import { Segmented } from "@/components/ui/segmented";
import { ListStates } from "@/components/ui/states";
import { useFilter } from "@/components/ui/url-state";
import { VirtualList } from "@/components/ui/virtual-list";
import type { FileInfo, GrepMatch } from "@/lib/types/fs/schemas";
import { usePlace } from "./place";

const MODES = { text: "Text", regex: "Regex", names: "Names" };
const SEARCH_AFTER_MS = 250;
const CHARS_BEFORE_MATCH = 16;

interface Props {
  search: string;
  onClear: () => unknown;
}

export function SearchResults({ search, onClear }: Props): ReactNode {
  const [givenMode, setMode] = useFilter("mode");
  const [matchCase, setMatchCase] = useFilter("case");
  const [glob, setGlob] = useFilter("glob");
  const [pattern] = useDebounce(search, SEARCH_AFTER_MS);
  const [settledGlob] = useDebounce(glob, SEARCH_AFTER_MS);
  const mode = givenMode === "regex" || givenMode === "names" ? givenMode : "text";
  const grep = {
    pattern,
    literal: mode === "text",
    ignore_case: !matchCase,
    glob: settledGlob || undefined,
  };
  return (
    <>
      <Toolbar className="gap-x-3">
        <Segmented label="Search for" options={MODES} value={mode} onChange={setMode} />
        {mode !== "names" && (
          <>
            <Checkbox
              checked={Boolean(matchCase)}
              onChange={({ target }) => setMatchCase(target.checked ? "1" : "")}
            >
              Match case
            </Checkbox>
            <Input
              aria-label="Only files like"
              placeholder="Only files like *.ts or src/**"
              value={glob}
              onChange={({ target }) => setGlob(target.value)}
              className="font-mono"
            />
          </>
        )}
      </Toolbar>
      {mode === "names" ? (
        <NameResults search={pattern} onClear={onClear} />
      ) : (
        <LineResults grep={grep} onClear={onClear} />
      )}
    </>
  );
}

function NameResults({ search, onClear }: Props): ReactNode {
  const { path, openFile } = usePlace();
  const glob = search.includes("/") ? `**/*${search}*` : `*${search}*`;
  const call = usePrimitive().request("/files", { query: { glob, recursive: true, type: "file" } });
  const list = usePages<FileInfo>(call);
  return (
    <>
      <ListStates list={list} onClearFilters={onClear} empty={null}>
        <VirtualList
          key={search}
          label="Matching files"
          list={list}
          keyOf={(info) => info.path}
          selected={path}
          onOpen={(info) => openFile(info.path)}
        >
          {(info) => <FileRow name={info.path} info={info} />}
        </VirtualList>
      </ListStates>
      <ListStatus count={countOf(list, "file")} calls={{ "Find these files": call }} />
    </>
  );
}

interface LineProps {
  grep: { pattern: string; literal: boolean; ignore_case: boolean; glob?: string };
  onClear: () => unknown;
}

function LineResults({ grep, onClear }: LineProps): ReactNode {
  const { path, line, openFile } = usePlace();
  const call = usePrimitive().request("/grep", { method: "POST", body: grep });
  const list = usePages<GrepMatch>(call);
  return (
    <>
      <ListStates list={list} onClearFilters={onClear} empty={null}>
        <VirtualList
          key={grep.pattern}
          label="Matching lines"
          list={list}
          rowHeight={46}
          keyOf={(match) => `${match.path}:${match.line}`}
          selected={`${path}:${line}`}
          onOpen={(match) => openFile(match.path, match.line)}
        >
          {(match) => (
            <span className="grid min-w-0 gap-0.5 font-mono text-xs">
              <span title={match.path} className="flex min-w-0 text-muted">
                <span className="truncate">{match.path}</span>:{match.line}
              </span>
              <span className="truncate">
                <Marked text={match.text} grep={grep} />
              </span>
            </span>
          )}
        </VirtualList>
      </ListStates>
      <ListStatus count={countOf(list, "match", "matches")} calls={{ "Search in files": call }} />
    </>
  );
}

/** Only plain text is marked: a regex that the server runs in linear time could stall the page. */
function Marked({ text, grep }: { text: string; grep: LineProps["grep"] }): ReactNode {
  const fold = (part: string): string => (grep.ignore_case ? part.toLowerCase() : part);
  const start = grep.literal ? fold(text).indexOf(fold(grep.pattern)) : -1;
  if (start < 0) return text;
  const from = Math.max(0, start - CHARS_BEFORE_MATCH);
  const match: [number, number] = [start - from, start - from + grep.pattern.length];
  return (
    <>
      {text.slice(0, from).trim() && "…"}
      <Highlighted text={text.slice(from)} highlights={[match]} />
    </>
  );
}
