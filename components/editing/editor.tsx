import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, foldGutter, foldKeymap, indentOnInput } from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import {
  type ReactNode,
  type Ref,
  useEffectEvent,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
} from "react";
import { twMerge } from "tailwind-merge";
import { editedText } from "./edited-text";
import { editorTheme } from "./editor-theme";

export interface EditorProps {
  label: string;
  value: string;
  /** Without it, the editor is read-only. */
  onChange?: (value: string) => void;
  /** A language, key bindings and so on. Keep the value stable between renders. */
  extensions?: Extension;
  /** It fills a flex column. Anywhere else, give it a height. */
  className?: string;
  ref?: Ref<EditorView | null>;
}

const BASICS = [
  lineNumbers(),
  foldGutter(),
  history(),
  highlightSpecialChars(),
  indentOnInput(),
  bracketMatching(),
  // Tab is left unbound, so that it moves on to the next control.
  keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...foldKeymap]),
  EditorView.lineWrapping,
  editorTheme,
];
const settings = new Compartment();
const fromProps = Annotation.define<boolean>();

/** CodeMirror would turn every line end into LF. With this, the text keeps the ones that it has. */
function lineEndsOf(text: string): Extension {
  const separator = text.includes("\r\n") && !/(?<!\r)\n/.test(text) ? "\r\n" : "\n";
  return [
    EditorState.lineSeparator.of(separator),
    EditorView.clipboardInputFilter.of((pasted) => pasted.replace(/\r?\n/g, separator)),
  ];
}

/** A code editor. Give it a `key` for each document, so that undo never crosses into another. */
export function Editor(props: EditorProps): ReactNode {
  const { label, value, onChange, extensions, className, ref } = props;
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const shown = useRef(value);
  const isReadOnly = !onChange;
  const report = useEffectEvent((text: string) => onChange?.(text));

  useLayoutEffect(() => {
    const editor = new EditorView({
      parent: host.current as HTMLElement,
      doc: shown.current,
      extensions: [
        settings.of([]),
        BASICS,
        lineEndsOf(shown.current),
        EditorView.cspNonce.of(document.querySelector<HTMLElement>("script[nonce]")?.nonce ?? ""),
        EditorView.updateListener.of(({ docChanged, transactions, startState, changes }) => {
          if (!docChanged || transactions.some((change) => change.annotation(fromProps))) return;
          shown.current = editedText(shown.current, startState, changes);
          report(shown.current);
        }),
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useLayoutEffect(() => {
    view.current?.dispatch({
      effects: settings.reconfigure([
        extensions ?? [],
        EditorState.readOnly.of(isReadOnly),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      ]),
    });
  }, [extensions, isReadOnly, label]);

  useLayoutEffect(() => {
    if (!view.current || value === shown.current) return;
    shown.current = value;
    const { doc, selection } = view.current.state;
    const insert = view.current.state.toText(value);
    view.current.dispatch({
      changes: { from: 0, to: doc.length, insert },
      selection: { anchor: Math.min(selection.main.head, insert.length) },
      annotations: fromProps.of(true),
    });
  }, [value]);

  useImperativeHandle<EditorView | null, EditorView | null>(ref, () => view.current, []);
  return (
    <div
      ref={host}
      className={twMerge("relative isolate min-h-24 flex-1 overflow-hidden bg-surface", className)}
    />
  );
}
