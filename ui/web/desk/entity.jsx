// One entity: its names and the author's notes, and its facts along the book.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, Dialog, Select, withFields } from "../controls.jsx";
import { change, open, outline, seek, useQuery } from "./store.js";

const KINDS = { character: "Character", place: "Place", thing: "Thing", group: "Group" };
const BLANK = { id: null, name: "", kind: "character", aliases: [], notes: "", facts: [] };

function Hiding({ fact }) {
  const [choosing, setChoosing] = useState(false);
  const hide = (until) => change("hide_fact", { fact_id: fact.id, until: until || null });
  if (!choosing && !fact.until)
    return (
      <Button look="quiet" onClick={() => setChoosing(true)}>
        Hide…
      </Button>
    );
  const { rows } = outline.value;
  const labels = new Map(rows.map((row) => [row.id, row.label]));
  const scenes = rows
    .filter((row) => row.kind === "scene")
    .map((row) => [row.id, `${labels.get(row.parent)}: ${row.label}`]);
  return (
    <Select
      label="Hidden from the model until"
      options={{ "": "Not hidden", ...Object.fromEntries(scenes) }}
      value={fact.hidden_until}
      onPick={hide}
    />
  );
}

function Fact({ fact }) {
  const correct = (text) => change("correct_fact", { fact_id: fact.id, text });
  return (
    <li>
      <div class="row">
        <input
          class="grow"
          aria-label="Fact"
          defaultValue={fact.text}
          onChange={(event) => correct(event.target.value)}
        />
        <Hiding fact={fact} />
        <Button look="quiet" aria-label="Strike this fact out" onClick={() => correct("")}>
          ✕
        </Button>
      </div>
      <Button look="link" onClick={() => seek(fact.scene, fact.quote)}>
        {fact.where}: <i>{fact.quote}</i>
      </Button>
    </li>
  );
}

function Merge({ entity, onDone }) {
  const [into, setInto] = useState("");
  const others = (useQuery("entities") ?? []).filter((other) => other.id !== entity.id);
  const options = { "": "Nobody else", ...Object.fromEntries(others.map((o) => [o.id, o.name])) };
  return (
    <div class="row">
      <Select label="The same as" options={options} value={into} onPick={setInto} />
      <Button
        disabled={!into}
        onClick={() =>
          change("merge_entities", { entity_id: entity.id, into_id: into }).then(onDone)
        }
      >
        Merge
      </Button>
    </div>
  );
}

function Form({ entity, onClose }) {
  const [kind, setKind] = useState(entity.kind);
  // What is typed is saved even if the dialog is just closed.
  const unsaved = useRef();
  const store = ({ aliases, ...fields }) =>
    change("save_entity", { ...fields, entity_id: entity.id, aliases: aliases.split(/[,，、]/) });
  useLayoutEffect(() => () => unsaved.current?.name && store(unsaved.current), []);
  const note = (event) => {
    if (event.target.name) unsaved.current = Object.fromEntries(new FormData(event.currentTarget));
  };
  const done = (answer) => {
    if (!answer) return;
    unsaved.current = undefined;
    onClose();
  };
  const save = (fields) => store(fields).then(done);
  return (
    <>
      <form class="stack" onInput={note} onSubmit={withFields(save)}>
        <div class="row">
          <label class="grow">
            <span>Name</span>
            <input name="name" defaultValue={entity.name} required />
          </label>
          <Select label="Kind" name="kind" options={KINDS} value={kind} onPick={setKind} />
        </div>
        <label>
          <span>Other names, with commas between</span>
          <input name="aliases" defaultValue={entity.aliases.join(", ")} />
        </label>
        <label>
          <span>Your notes. The model is always told these.</span>
          <textarea name="notes" rows="3" defaultValue={entity.notes} />
        </label>
        <div class="row">
          <button type="submit" class="primary">
            Save
          </button>
          {entity.id && (
            <Button onClick={() => change("delete_entity", { entity_id: entity.id }).then(done)}>
              Delete
            </Button>
          )}
          {entity.id && (
            <Button onClick={() => open("search", { entity })}>Rename through the book</Button>
          )}
          <span class="grow" />
          {entity.id && <Merge entity={entity} onDone={done} />}
        </div>
      </form>
      <ol class="facts">
        {entity.facts.map((fact) => (
          <Fact key={fact.id} fact={fact} />
        ))}
      </ol>
    </>
  );
}

export function EntityDialog({ id, onClose }) {
  const stored = useQuery(id && `entities/${id}`);
  const entity = id ? stored : BLANK;
  return (
    <Dialog title={entity?.name || "New entry"} onClose={onClose} wide>
      {entity?.kind && <Form entity={entity} onClose={onClose} />}
    </Dialog>
  );
}
