import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

function color(name: string): string {
  return `var(--color-${name})`;
}

const chrome = EditorView.theme({
  "&": { position: "absolute !important", inset: 0, fontSize: "12.5px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": {
    fontFamily: "var(--font-mono)",
    fontVariantLigatures: "none",
    lineHeight: "20px",
  },
  ".cm-content": { padding: "10px 12px 10px 0", caretColor: color("ink"), outline: "none" },
  ".cm-gutters": { background: color("surface"), color: color("muted"), border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "36px" },
  ".cm-foldGutter span": { position: "relative", top: "-2px", opacity: 0 },
  ".cm-gutters:hover .cm-foldGutter span": { opacity: 1 },
  ".cm-placeholder": { color: color("muted") },
  ".cm-panels, .cm-tooltip": {
    background: color("raised"),
    color: color("ink"),
    borderColor: color("line"),
  },
  ".cm-textfield, .cm-button, .cm-foldPlaceholder": {
    background: color("hover"),
    color: color("ink"),
    border: `1px solid ${color("line-strong")}`,
    borderRadius: "4px",
  },
  ".cm-searchMatch": {
    background: color("warning-soft"),
    outline: `1px solid ${color("warning")}`,
  },
  ".cm-tooltip-autocomplete ul li[aria-selected]": {
    background: color("accent-soft"),
    color: color("ink"),
  },
});

const syntax = HighlightStyle.define([
  { tag: [tags.propertyName, tags.attributeName, tags.link], color: color("blue") },
  { tag: [tags.string, tags.regexp, tags.inserted], color: color("green") },
  { tag: [tags.number, tags.typeName, tags.className], color: color("orange") },
  { tag: [tags.keyword, tags.bool, tags.null, tags.atom], color: color("violet") },
  { tag: [tags.tagName, tags.function(tags.variableName), tags.deleted], color: color("pink") },
  { tag: [tags.comment, tags.punctuation, tags.meta], color: color("muted") },
  { tag: [tags.heading, tags.strong], fontWeight: "600" },
  { tag: tags.emphasis, fontStyle: "italic" },
]);

/** Follows the console's palette, so it changes with the theme. */
export const editorTheme = [chrome, syntaxHighlighting(syntax)];
