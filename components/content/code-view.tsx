import { LanguageDescription } from "@codemirror/language";
import { languages } from "@codemirror/language-data";
import { EditorView } from "@codemirror/view";
import { type ReactNode, useEffect, useRef } from "react";
import type { EditorProps } from "@/components/editing/editor";
import { Editor } from "@/components/editing/editor";
import { useModule } from "@/components/ui/use-module";
import { baseName } from "./paths";

interface Props extends Pick<EditorProps, "label" | "value" | "onChange"> {
  /** It chooses the language. */
  path: string;
  /** A line to select and scroll to. */
  line?: number;
}

export function CodeView({ path, line, ...editor }: Props): ReactNode {
  const view = useRef<EditorView>(null);
  const language = LanguageDescription.matchFilename(languages, baseName(path));
  const support = useModule(
    `language ${language?.name}`,
    async () => (await language?.load()) ?? [],
  );
  useEffect(() => {
    if (!line || !view.current) return;
    const { doc } = view.current.state;
    const { from, to } = doc.line(Math.min(line, doc.lines));
    view.current.dispatch({
      selection: { anchor: to, head: from },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    view.current.focus();
  }, [line]);
  return <Editor {...editor} ref={view} extensions={support.data} />;
}
