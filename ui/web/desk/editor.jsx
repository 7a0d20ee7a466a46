// Where a book is typed into: CodeMirror for prose, and a plain box for the rest.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { diff } from "@codemirror/merge";
import { Annotation, Compartment, EditorState, Transaction } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { saving, shown, typed } from "./autosave.js";
import { may, stay } from "./store.js";
import { typography } from "./typography.js";

const fromServer = Annotation.define();
const editing = new Compartment();

// Only what differs, so that the caret keeps its place among other people's changes.
const difference = (old, text) =>
  diff(old, text, { timeout: 200 }).map(({ fromA, toA, fromB, toB }) => ({
    from: fromA,
    to: toA,
    insert: text.slice(fromB, toB),
  }));

export function Editor({
  text,
  label,
  hint = "",

  onType,
  readOnly,
  extensions = [],
  handle,
}) {
  const parent = useRef();
  const own = useRef();
  const editor = handle ?? own;
  const handler = useRef();
  handler.current = onType;
  const access = () => [
    EditorState.readOnly.of(!!readOnly),
    EditorView.editable.of(!readOnly),
    EditorView.contentAttributes.of({ tabindex: "0" }),
  ];

  useLayoutEffect(() => {
    const report = (update) => {
      if (update.docChanged && !update.transactions.some((t) => t.annotation(fromServer))) {
        handler.current(update.startState.doc.toString(), update.state.doc.toString());
      }
    };
    editor.current = new EditorView({
      doc: text,
      // Until the author puts the caret elsewhere, "Continue" means from the end.
      selection: { anchor: text.replaceAll("\r\n", "\n").length },
      extensions: [
        extensions,
        typography,
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label, spellcheck: "true" }),
        EditorView.updateListener.of(report),
        placeholder(hint),
        editing.of(access()),
      ],
    });
    parent.current.append(editor.current.dom); // Attached last, it is laid out once.
    return () => editor.current.destroy();
  }, []);

  useLayoutEffect(() => {
    if (editor.current.state.readOnly !== !!readOnly)
      editor.current.dispatch({ effects: editing.reconfigure(access()) });
  }, [readOnly]);

  useLayoutEffect(() => {
    const old = editor.current.state.doc.toString();
    if (old === text || editor.current.composing) return;
    const annotations = [fromServer.of(true), Transaction.addToHistory.of(false)];
    editor.current.dispatch({ changes: difference(old, text), annotations });
  });

  return <div class="story" ref={parent} />;
}

// For a title, a summary or a note, which need none of an editor's weight.
function Box({ text, label, hint, look, onType, readOnly }) {
  const oneLine = (event) =>
    look === "title" && event.key === "Enter" && !event.isComposing && event.preventDefault();
  return (
    <div class={`box ${look}`} data-label={label}>
      <textarea
        rows="1"
        aria-label={label}
        placeholder={hint}
        value={text}
        readOnly={readOnly}
        onKeyDown={oneLine}
        onInput={(event) => onType(text, event.target.value)}
      />
    </div>
  );
}

// Saves what is typed into one field of a node.
export function Field({ view, field, ...rest }) {
  saving.value; // Read so as to be drawn again when a save is answered.
  const onType = (before, value) => {
    stay();
    typed(view.id, field, before, value);
  };
  const Input = rest.look === "story" ? Editor : Box;
  const text = shown(view, field) ?? "";
  return (
    <Input
      key={`${view.id}/${field}`}
      text={text}
      onType={onType}
      readOnly={view.locked || !may("author")}
      {...rest}
    />
  );
}
