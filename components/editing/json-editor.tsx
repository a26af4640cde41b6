import { json } from "@codemirror/lang-json";
import { type Diagnostic, linter } from "@codemirror/lint";
import type { EditorView } from "@codemirror/view";
import type { ReactNode } from "react";
import { Editor, type EditorProps } from "./editor";
import { jsonFault } from "./json-text";

function diagnose({ state }: EditorView): Diagnostic[] {
  // A blank editor has not been filled in yet, which is no mistake.
  const fault = state.doc.length > 0 && jsonFault(state.doc.toString());
  return fault ? [{ ...fault, severity: "error" }] : [];
}

const JSON_SUPPORT = [json(), linter(diagnose, { delay: 400 })];

/** An editor that highlights JSON and underlines its first error. See also `json-text.ts`. */
export function JsonEditor(props: Omit<EditorProps, "extensions">): ReactNode {
  return <Editor {...props} extensions={JSON_SUPPORT} />;
}
