// A scene's prose, with its names marked, and the tools that work on a place in it.
import { Decoration, EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { signal } from "@preact/signals";
import { render } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Card } from "./cast.jsx";
import { Field } from "./editor.jsx";
import { marks, setMarks } from "./marks.js";
import { toCharacters, toUnits } from "./offsets.js";
import { showAuthorship, takes } from "./preferences.js";
import { change, select, sought, start, useQuery, view } from "./store.js";

// The editor of the scene on the page.
let current;
const AROUND = 48;
export const hasSelection = signal(false);

function selection() {
  const { doc, selection } = current.state;
  const [start, end] = [selection.main.from, selection.main.to].map((at) =>
    toCharacters(doc.toString(), at),
  );
  return { start, end };
}

export function selectedAnchor() {
  const { start, end } = selection();
  const text = [...current.state.doc.toString()];
  const cut = (from, to) => text.slice(Math.max(from, 0), to).join("");
  const around = { before: cut(start - AROUND, start), after: cut(end, end + AROUND) };
  return { start, words: cut(start, end), ...around };
}

export function cowrite(tool, note = "") {
  const where = { tool, ...selection(), takes: takes.value };
  start({ action: "cowrite", node: view.value.id, note, selection: where });
  return true;
}

export function splitAtCaret() {
  const at = selection().start;
  change("split", { node_id: view.value.id, at }).then((done) => done && select(done.result));
  return true;
}

export function keepCaretInSight() {
  current.dispatch({ effects: EditorView.scrollIntoView(current.state.selection.main.to) });
}

const nameCards = hoverTooltip((editor, at) => {
  let tooltip = null;
  editor.state.field(marks).between(at, at, (pos, end, mark) => {
    const entity = view.value.cast.find((other) => other.id === mark.spec.entity);
    if (!entity) return;
    const dom = Object.assign(document.createElement("div"), { className: "name-card" });
    render(<Card entity={entity} />, dom);
    tooltip = { pos, end, create: () => ({ dom, destroy: () => render(null, dom) }) };
  });
  return tooltip;
});

const chosen = Decoration.mark({ class: "chosen" });

const extensions = [
  marks,
  nameCards,
  // The browser stops showing a selection once a comment on it is being typed.
  EditorView.decorations.of(({ state: { selection }, hasFocus }) =>
    hasFocus || selection.main.empty
      ? Decoration.none
      : Decoration.set(chosen.range(selection.main.from, selection.main.to)),
  ),
  keymap.of([
    { key: "Mod-Enter", run: () => cowrite("continue") },
    { key: "Mod-Shift-Enter", run: splitAtCaret },
  ]),
  EditorView.scrollMargins.of(() => ({
    bottom: 40 + (document.querySelector(".dock")?.offsetHeight ?? 0),
  })),
  EditorView.updateListener.of(({ state }) => {
    hasSelection.value = !state.selection.main.empty;
  }),
];

function reveal(editor, { words, start }) {
  const text = editor.state.doc.toString();
  const hint = start === undefined ? -1 : toUnits(text)(start);
  const from = hint >= 0 && text.startsWith(words, hint) ? hint : text.indexOf(words);
  if (from < 0) return;
  const effects = EditorView.scrollIntoView(from, { y: "center" });
  editor.dispatch({ selection: { anchor: from, head: from + words.length }, effects });
  editor.focus();
}

// A suggestion that only adds words is shown on the character before them.
const underlined = ({ place: [from, to], remarks }) => [
  from === to ? Math.max(from - 1, 0) : from,
  to,
  { class: remarks ? "commented" : "amended" },
];

export function SceneText({ node }) {
  const editor = useRef();
  const credit = useQuery(showAuthorship.value && `nodes/${node.id}/authorship`);
  useEffect(() => {
    current = editor.current;
    hasSelection.value = false;
  }, []);
  useEffect(() => {
    const { text } = node.fields;
    setMarks(editor.current, text, [
      ...node.mentions.map(([from, to, entity]) => [from, to, { class: "name", entity }]),
      ...node.proposals.flatMap(({ place }) => (place ? [[...place, { class: "target" }]] : [])),
      ...node.marks.filter((mark) => mark.place && !mark.resolved).map(underlined),
      ...(credit?.text === text ? credit.ranges : []).map((range) => [
        ...range,
        { class: "by-model" },
      ]),
    ]);
  }, [node, credit]);
  useEffect(() => {
    if (sought.value?.node !== node.id) return;
    reveal(editor.current, sought.value);
    sought.value = undefined;
  }, [sought.value]);
  return (
    <Field
      view={node}
      field="text"
      label="Text"
      look="story"
      hint="Start typing, or let the model write."
      extensions={extensions}
      handle={editor}
    />
  );
}
