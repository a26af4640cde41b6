import type { ChangeSet, EditorState } from "@codemirror/state";

/**
 * Applies an editor's changes to `text`, which is the document of `before`. Reading the new
 * document instead would join all of its lines again on every keystroke.
 */
export function editedText(text: string, before: EditorState, changes: ChangeSet): string {
  const { doc, lineBreak } = before;
  /** The editor counts a line end as one character, even when it is CRLF. */
  function offsetOf(position: number): number {
    return position + (doc.lineAt(position).number - 1) * (lineBreak.length - 1);
  }
  let edited = "";
  let kept = 0;
  changes.iterChanges((from, to, _newFrom, _newTo, inserted) => {
    edited += text.slice(kept, offsetOf(from)) + inserted.sliceString(0, undefined, lineBreak);
    kept = offsetOf(to);
  });
  return edited + text.slice(kept);
}
