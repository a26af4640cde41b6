import { json, jsonParseLinter } from "@codemirror/lang-json";
import { linter } from "@codemirror/lint";
import type { ReactNode } from "react";
import { Editor, type EditorProps } from "./editor";

const JSON_SUPPORT = [json(), linter(jsonParseLinter(), { delay: 400 })];

/** An editor that highlights JSON and underlines its first error. See also `json-text.ts`. */
export function JsonEditor(props: Omit<EditorProps, "extensions">): ReactNode {
  return <Editor {...props} extensions={JSON_SUPPORT} />;
}
