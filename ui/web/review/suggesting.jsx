// The dialogs in which an editor says what they would change. None changes the book.
import { useState } from "preact/hooks";
import { Button, counted, Dialog, JobProgress, Problem, Select, withFields } from "../controls.jsx";
import { bookName } from "../desk/address.js";
import { Editor } from "../desk/editor.jsx";
import { change, job, me, modelIsBusy, outline, start, stop, tell, trial } from "../desk/store.js";

const KINDS = {
  book: { chapter: "A chapter, at the end" },
  part: { chapter: "A chapter, at its end", part: "A part, after it" },
  chapter: { scene: "A scene, at its end", chapter: "A chapter, after it" },
  scene: { scene: "A scene, after it" },
  matter: { chapter: "A chapter, after it" },
};

export async function suggest(node_id, does, details) {
  const done = await change("suggest_outline", { node_id, does, ...details });
  if (done) tell("Your suggestion waits for the author.");
  return done;
}

// The editor's copy stays in the browser until it is sent, so that closing loses nothing.
export function ProseDialog({ node, onClose }) {
  const key = `ex3-suggesting/${bookName}/${me.value.name}/${node.id}`;
  const fresh = { base: node.fields.text, text: node.fields.text };
  const [copy, setCopy] = useState(JSON.parse(localStorage.getItem(key)) ?? fresh);
  const type = (_, text) => {
    setCopy({ ...copy, text: text.toWellFormed() });
    localStorage.setItem(key, JSON.stringify({ ...copy, text: text.toWellFormed() }));
  };
  const discard = () => {
    localStorage.removeItem(key);
    onClose();
  };
  const send = async () => {
    const done = await change("suggest_prose", { node_id: node.id, ...copy });
    if (!done) return;
    tell(`${counted(done.result, "suggestion")} for the author.`);
    discard();
  };
  return (
    <Dialog title={`Your version of “${node.label}”`} onClose={onClose} wide>
      <div class="row sending">
        <span class="grow faint">Edit freely. Each change becomes a suggestion.</span>
        <Button onClick={discard}>Discard</Button>
        <Button look="primary" disabled={copy.text === copy.base} onClick={send}>
          Suggest these changes
        </Button>
      </div>
      <Editor text={copy.text} label="Your version" onType={type} />
    </Dialog>
  );
}

export function SketchDialog({ node, does, onClose }) {
  const old = does === "reword" ? node.fields : {};
  const [kind, setKind] = useState(Object.keys(KINDS[node.kind])[0]);
  const send = async (sketch) =>
    (await suggest(node.id, does, { kind, sketches: [sketch] })) && onClose();
  return (
    <Dialog
      title={does === "add" ? "Suggest an addition" : "Suggest other words"}
      onClose={onClose}
    >
      <form class="stack" onSubmit={withFields(send)}>
        {does === "add" && (
          <Select label="What" options={KINDS[node.kind]} value={kind} onPick={setKind} />
        )}
        <label>
          <span>Suggested title</span>
          <input name="title" defaultValue={old.title} />
        </label>
        <label>
          <span>Suggested summary</span>
          <textarea name="summary" rows="5" defaultValue={old.summary} />
        </label>
        <Button type="submit" look="primary">
          Suggest it
        </Button>
      </form>
    </Dialog>
  );
}

export function MovingDialog({ node, onClose }) {
  const { rows } = outline.value;
  const labels = new Map(rows.map((row) => [row.id, row.label]));
  const places = rows
    .filter((row) => row.kind === node.kind && row.id !== node.id)
    .map((row) => [
      row.id,
      node.kind === "scene" ? `${labels.get(row.parent)}: ${row.label}` : row.label,
    ]);
  const [side, setSide] = useState("before");
  const [target_id, setTarget] = useState(places[0]?.[0]);
  const send = async () => (await suggest(node.id, "move", { target_id, side })) && onClose();
  return (
    <Dialog title={`Suggest moving “${node.label}”`} onClose={onClose}>
      <div class="stack">
        <Select
          label="Side"
          options={{ before: "Before", after: "After" }}
          value={side}
          onPick={setSide}
        />
        <Select
          label="Place"
          options={Object.fromEntries(places)}
          value={target_id}
          onPick={setTarget}
        />
        <Button look="primary" disabled={!target_id} onClick={send}>
          Suggest it
        </Button>
      </div>
    </Dialog>
  );
}

export function TrialDialog({ node, onClose }) {
  const { live, error } = job.value ?? {};
  const tried = !modelIsBusy.value && trial.value?.node === node.id && trial.value;
  const send = async () => {
    const { summary, text, kind, sketches } = tried;
    if (summary !== node.fields.summary)
      await suggest(node.id, "reword", { sketches: [{ title: node.fields.title, summary }] });
    const done = text
      ? await change("suggest_prose", {
          node_id: node.id,
          base: node.fields.text,
          text,
          whole: true,
        })
      : await suggest(node.id, "add", { kind, sketches });
    if (done) onClose();
  };
  return (
    <Dialog title={`Try “${node.label}” as you would have it`} onClose={onClose} wide>
      <form
        class="stack"
        onSubmit={withFields(({ note }) => start({ action: "try", node: node.id, note }))}
      >
        <label>
          <span>Your summary. The book is not touched.</span>
          <textarea name="note" rows="4" defaultValue={node.fields.summary} required />
        </label>
        <div class="row">
          {modelIsBusy.value ? (
            <JobProgress job={job.value} onStop={stop} />
          ) : (
            <Button type="submit" look="primary">
              Expand it
            </Button>
          )}
          {tried && <Button onClick={send}>Suggest this to the author</Button>}
        </div>
        <Problem text={error} />
        <section class="difference story" aria-label="Trial">
          {live?.kind === "trial" && live.text}
          {tried &&
            (tried.text || tried.sketches.map((s) => `${s.title}\n${s.summary}`).join("\n\n"))}
        </section>
      </form>
    </Dialog>
  );
}
