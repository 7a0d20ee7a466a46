// Ranges that the server has picked out in a text. They follow the typing until it sends new ones.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { toUnits } from "./offsets.js";

const replace = StateEffect.define();

export const marks = StateField.define({
  create: () => Decoration.none,
  update: (set, change) =>
    change.effects.find((effect) => effect.is(replace))?.value ?? set.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

// `ranges`: each a start, an end and a decoration's options, in `text` as the server has it.
export function setMarks(editor, text, ranges) {
  if (editor.composing || editor.state.doc.toString() !== text) return;
  const units = toUnits(text);
  const made = ranges
    .filter(([from, to]) => from < to)
    .map(([from, to, options]) => Decoration.mark(options).range(units(from), units(to)));
  editor.dispatch({ effects: replace.of(Decoration.set(made, true)) });
}
