import { autocompletion, completeFromList, ifNotIn } from "@codemirror/autocomplete";
import { SQLite, sql as sqlLanguage } from "@codemirror/lang-sql";
import { type Extension, Prec } from "@codemirror/state";
import { type EditorView, keymap, placeholder } from "@codemirror/view";
import { History, Play } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { useAction } from "@/components/api/queries";
import type { ApiRequest } from "@/components/api/request";
import { Editor } from "@/components/editing/editor";
import { Button } from "@/components/ui/button";
import { CurlButton } from "@/components/ui/curl";
import { DialogButton } from "@/components/ui/dialog";
import { Toolbar } from "@/components/ui/layout";
import { Notice } from "@/components/ui/notice";
import { shortcutLabel, useShortcut } from "@/components/ui/shortcut";
import { Empty } from "@/components/ui/states";
import { splitStatements } from "@/lib/core/sql-split";
import type { TableInfo } from "@/lib/types/db/schemas";
import type { Result } from "./cells";
import { PastQueriesDialog } from "./past-queries-dialog";
import { useQueryHistory } from "./query-history";
import { type Answer, QueryResult } from "./query-result";
import { type DatabaseScope, runSql, useDatabase } from "./requests";

const MAX_BATCH_STATEMENTS = 100;

interface Props {
  tables: TableInfo[] | undefined;
  /** The pane holds the text, so that it outlasts a look at the tables or another branch. */
  text: string;
  onChange: (text: string) => void;
}

export function SqlView({ tables, text, onChange }: Props): ReactNode {
  const { post, primitive, me } = useDatabase();
  const editor = useRef<EditorView>(null);
  const history = useQueryHistory(`${me.id} ${primitive.id}`);
  const [answer, setAnswer] = useState<Answer>();
  const extensions = useMemo(() => editorExtensions(tables ?? []), [tables]);
  const run = useAction(
    async (sql: string) => {
      history.add(sql);
      setAnswer(await answerOf(requestFor(post, sql)));
    },
    { onError: () => setAnswer(undefined) },
  );

  function runSelection(): void {
    const state = editor.current?.state;
    const selected = state?.sliceDoc(state.selection.main.from, state.selection.main.to);
    const sql = (selected || text).trim();
    if (sql && !run.isPending) run.mutate(sql);
  }
  useShortcut("Enter", runSelection);

  return (
    <>
      <Editor
        ref={editor}
        label="SQL"
        value={text}
        onChange={onChange}
        extensions={extensions}
        className="z-20 h-[32%] flex-none overflow-visible"
      />
      <Toolbar className="border-t pr-2">
        <Button variant="primary" icon={Play} busy={run.isPending} onClick={runSelection}>
          Run
        </Button>
        <span className="flex-1" />
        <DialogButton
          variant="ghost"
          icon={History}
          dialog={<PastQueriesDialog history={history} onPick={onChange} />}
        >
          Past queries
        </DialogButton>
        <CurlButton calls={{ "Run this SQL": requestFor(post, text || "SELECT 1") }} />
      </Toolbar>
      {run.error ? (
        <Notice tone="danger" className="m-4">
          {run.error.message}
        </Notice>
      ) : answer ? (
        <QueryResult answer={answer} />
      ) : (
        <Empty icon={Play} title="Results appear here">
          {shortcutLabel("↵")} runs the selection, or else everything, as one transaction.
        </Empty>
      )}
    </>
  );
}

function editorExtensions(tables: TableInfo[]): Extension {
  const schema = Object.fromEntries(
    tables.map(({ name, columns }) => [name, columns.map((column) => column.name)]),
  );
  // The language offers columns only after a table's name and a dot.
  const columns = [...new Set(Object.values(schema).flat())].filter((name) => /^\w+$/.test(name));
  const options = columns.map((label) => ({ label, type: "property" }));
  return [
    sqlLanguage({ dialect: SQLite, schema, upperCaseKeywords: true }),
    SQLite.language.data.of({
      autocomplete: ifNotIn(
        ["String", "LineComment", "BlockComment", ".", "CompositeIdentifier"],
        completeFromList(options),
      ),
    }),
    autocompletion({ icons: false }),
    placeholder("SELECT …"),
    // It runs the SQL, and must not also add a line.
    Prec.highest(keymap.of([{ key: "Mod-Enter", run: () => true }])),
  ];
}

/** A batch returns rows. Only a script may have its own BEGIN and COMMIT, as a dump does. */
function requestFor(post: DatabaseScope["post"], sql: string): ApiRequest {
  const statements = [...splitStatements(sql)].map(({ text }) => ({ sql: text }));
  if (statements.length <= 1) return post("/query", { sql });
  const isScript =
    statements.length > MAX_BATCH_STATEMENTS ||
    statements.some((each) => /^BEGIN\b/i.test(each.sql));
  return isScript ? post("/exec", { sql }) : post("/batch", { statements });
}

async function answerOf(request: ApiRequest): Promise<Answer> {
  const started = performance.now();
  const body = await runSql<Result | { data: Result[] }>(request);
  const results = "data" in body ? body.data : [body];
  return {
    result: results.findLast(({ columns }) => columns?.length > 0),
    changes: results.reduce((sum, { changes }) => sum + Number(changes.number), 0),
    ms: performance.now() - started,
  };
}
