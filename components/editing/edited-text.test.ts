import { EditorState } from "@codemirror/state";
import fc from "fast-check";
import { expect, test } from "vitest";
import { editedText } from "./edited-text";

test("keeps in step with the editor's document, whatever the line ends", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "🔑", "\n", "\r", "\r\n") });
  const edit = fc.array(fc.tuple(fc.nat(), fc.nat(5), text), { maxLength: 3 });
  fc.assert(
    fc.property(fc.constantFrom("\n", "\r\n"), text, fc.array(edit), (separator, doc, edits) => {
      let state = EditorState.create({ doc, extensions: EditorState.lineSeparator.of(separator) });
      let tracked = doc;
      for (const parts of edits) {
        const { length } = state.doc;
        const changes = parts.map(([at, span, insert]) => {
          const from = at % (length + 1);
          return { from, to: Math.min(length, from + span), insert };
        });
        const update = state.update({ changes });
        tracked = editedText(tracked, state, update.changes);
        state = update.state;
        expect(tracked).toBe(state.sliceDoc());
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
