// Who is in which chapter, and the author's corrections to who is who.
import { useState } from "preact/hooks";
import { Button, counted, Dialog, Select } from "../controls.jsx";
import { change, seek } from "../desk/store.js";
import { ChapterAxis } from "./charts.jsx";

const LISTED = 300;
const enter = async ({ name, aliases }) =>
  (await change("enter_person", { names: [name, ...aliases] }))?.result;

function Correction({ person, cast, onClose }) {
  const [same, setSame] = useState("");
  const others = cast.filter((other) => other.name !== person.name);
  const options = { "": "Nobody else", ...Object.fromEntries(others.map((o) => [o.name, o.name])) };
  const merge = async () => {
    const into_id = await enter(others.find((other) => other.name === same));
    await change("merge_entities", { entity_id: await enter(person), into_id });
    onClose();
  };
  const dismiss = async () => {
    await change("delete_entity", { entity_id: await enter(person) });
    onClose();
  };
  return (
    <Dialog title={person.name} onClose={onClose}>
      <div class="stack">
        <p class="faint">
          {counted(person.mentions, "mention")}
          {person.aliases.length > 0 && `, also as ${person.aliases.join(", ")}`}
        </p>
        <div class="row">
          <Select label="The same as" options={options} value={same} onPick={setSame} />
          <Button disabled={!same} onClick={merge}>
            Merge
          </Button>
          <span class="grow" />
          <Button onClick={dismiss}>Not a person</Button>
        </div>
      </div>
    </Dialog>
  );
}

function Presence({ counts, chapters }) {
  const most = Math.max(...Object.values(counts));
  return (
    <div class="along presence">
      {chapters.map(({ id, label }, at) =>
        counts[at] ? (
          <button
            type="button"
            key={id}
            tabIndex="-1"
            title={`${label}: ${counted(counts[at], "mention")}`}
            style={{ opacity: 0.2 + 0.8 * Math.sqrt(counts[at] / most) }}
            onClick={() => seek(id)}
          />
        ) : (
          <span key={id} />
        ),
      )}
    </div>
  );
}

export function Cast({ found }) {
  const [person, setPerson] = useState();
  const { cast, presence, chapters } = found;
  const name = (each) => (
    <Button
      key={each.name}
      look="link"
      title={each.aliases.join(", ")}
      onClick={() => setPerson(each)}
    >
      {each.name} <span class="faint">{each.mentions.toLocaleString("en")}</span>
    </Button>
  );
  return (
    <main class="sheet scroll">
      <h3>Who is in which chapter</h3>
      <p class="faint">Click a name to merge it with another, or to say that it is not a person.</p>
      <section class="attendance" aria-label="Presence">
        {presence.map((counts, at) => [
          name(cast[at]),
          <Presence key={at} counts={counts} chapters={chapters} />,
        ])}
        <span />
        <ChapterAxis chapters={chapters} />
      </section>
      <div class="names">{cast.slice(presence.length, LISTED).map(name)}</div>
      {person && (
        <Correction person={person} cast={cast.slice(0, LISTED)} onClose={() => setPerson()} />
      )}
    </main>
  );
}
