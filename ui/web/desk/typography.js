// What makes the editor one for prose: italics, bold and curly quotation marks.
import { EditorSelection } from "@codemirror/state";
import { Decoration, EditorView, keymap, MatchDecorator, ViewPlugin } from "@codemirror/view";
import { smartQuotes } from "./preferences.js";

const sign = Decoration.mark({ class: "sign" });
const emphasis = new MatchDecorator({
  regexp: /(?<![\\*])(\*{1,3})(?=[^\s*])(.*?[^\s\\*])\1(?!\*)|(?<![\\\w])(_)(?=\S)(.*?\S)_(?!\w)/g,
  decorate(add, from, to, found) {
    const width = (found[1] ?? found[3]).length;
    add(from, from + width, sign);
    add(from + width, to - width, Decoration.mark({ class: `emphasis-${width}` }));
    add(to - width, to, sign);
  },
});

const shownEmphasis = ViewPlugin.define(
  (view) => ({
    marks: emphasis.createDeco(view),
    update(update) {
      this.marks = emphasis.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

// Puts a mark round the selection, or takes it off. At a caret, it steps past a closing mark.
const wrap = (mark) => (view) => {
  const { state } = view;
  const size = mark.length;
  const change = (range) => {
    const chosen = state.sliceDoc(range.from, range.to);
    const from = range.from + chosen.length - chosen.trimStart().length;
    const to = from + chosen.trim().length;
    const [before, after] = [state.sliceDoc(from - size, from), state.sliceDoc(to, to + size)];
    if (after === mark && before === mark) {
      const changes = [
        { from: from - size, to: from },
        { from: to, to: to + size },
      ];
      return { changes, range: EditorSelection.range(from - size, to - size) };
    }
    if (after === mark && range.empty) return { range: EditorSelection.cursor(to + size) };
    const changes = [
      { from, insert: mark },
      { from: to, insert: mark },
    ];
    return { changes, range: EditorSelection.range(from + size, to + size) };
  };
  if (!state.readOnly) view.dispatch(state.changeByRange(change), { userEvent: "input" });
  return true;
};

const CURLS = { '"': "“”", "'": "‘’" };

const curlQuotes = EditorView.inputHandler.of((view, from, to, typed) => {
  if (!CURLS[typed] || !smartQuotes.value || view.composing) return false;
  const line = view.state.doc.lineAt(from);
  const before = line.text.slice(0, from - line.from).replace(/[*_]+$/, "");
  // After a dash, a double mark closes speech that was cut off, and otherwise opens some.
  const inSpeech = typed === '"' && before.lastIndexOf("“") > before.lastIndexOf("”");
  const opens =
    /(^|[\s([“‘])$/.test(before) || (typed === '"' && /[—–：-]$/.test(before) && !inSpeech);
  const insert = CURLS[typed][opens ? 0 : 1];
  view.dispatch({
    changes: { from, to, insert },
    selection: { anchor: from + 1 },
    userEvent: "input.type",
  });
  return true;
});

export const typography = [
  shownEmphasis,
  curlQuotes,
  keymap.of([
    { key: "Mod-i", run: wrap("*") },
    { key: "Mod-b", run: wrap("**") },
  ]),
];
