// CodeMirror, for everything that is typed into a book or streamed into it.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { Annotation, Compartment, EditorState, Transaction } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { saving, shown, typed } from "./autosave.js";
import { stay } from "./store.js";
import { typography } from "./typography.js";

const fromServer = Annotation.define();
const editing = new Compartment();

// The smallest change from one text to the other, so that the caret stays where it is.
function difference(old, text) {
  let from = 0;
  while (from < old.length && old[from] === text[from]) from++;
  let kept = 0;
  const most = Math.min(old.length, text.length) - from;
  while (kept < most && old.at(-kept - 1) === text.at(-kept - 1)) kept++;
  return { from, to: old.length - kept, insert: text.slice(from, text.length - kept) };
}

const oneLine = EditorState.transactionFilter.of((change) =>
  change.newDoc.lines > Math.max(1, change.startState.doc.lines) && !change.annotation(fromServer)
    ? []
    : change,
);

export function Editor({
  text,
  label,
  hint = "",
  look = "",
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
  const access = () => [EditorState.readOnly.of(!!readOnly), EditorView.editable.of(!readOnly)];

  useLayoutEffect(() => {
    const report = (update) => {
      if (update.docChanged && !update.transactions.some((t) => t.annotation(fromServer))) {
        handler.current(update.startState.doc.toString(), update.state.doc.toString());
      }
    };
    editor.current = new EditorView({
      parent: parent.current,
      doc: text,
      extensions: [
        extensions,
        look.includes("story") ? typography : [],
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label, spellcheck: "true" }),
        EditorView.updateListener.of(report),
        placeholder(hint),
        editing.of(access()),
        look.includes("title") ? oneLine : [],
      ],
    });
    return () => editor.current.destroy();
  }, []);

  useLayoutEffect(
    () => editor.current.dispatch({ effects: editing.reconfigure(access()) }),
    [readOnly],
  );

  useLayoutEffect(() => {
    const old = editor.current.state.doc.toString();
    if (old === text || editor.current.composing) return;
    const annotations = [fromServer.of(true), Transaction.addToHistory.of(false)];
    editor.current.dispatch({ changes: difference(old, text), annotations });
  });

  return <div class={`editor ${look}`} data-label={label} ref={parent} />;
}

// An editor that saves what is typed into one field of a node.
export function Field({ view, field, ...rest }) {
  saving.value; // Read so as to be drawn again when a save is answered.
  const onType = (before, value) => {
    stay();
    typed(view.id, field, before, value);
  };
  const text = shown(view, field) ?? "";
  return (
    <Editor
      key={`${view.id}/${field}`}
      text={text}
      onType={onType}
      readOnly={view.locked}
      {...rest}
    />
  );
}
