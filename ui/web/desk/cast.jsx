// The entity pane: who is in the selected node as of that node, or everyone.
import { useRef, useState } from "preact/hooks";
import { upload } from "../api.js";
import { Button } from "../controls.jsx";
import { inBook } from "./address.js";
import { open, tell, useQuery, view } from "./store.js";

const openEntity = (id) => open("entity", { id });

function Lorebook() {
  const picker = useRef();
  const send = () =>
    upload(inBook("lorebook"), picker.current.files[0])
      .then((count) => tell(`The lorebook's entries (${count}) are in the cast.`))
      .catch((error) => tell(error.message));
  return (
    <>
      <Button look="quiet" onClick={() => picker.current.click()}>
        + lorebook
      </Button>
      <input type="file" ref={picker} accept=".json,.lorebook" onChange={send} hidden />
    </>
  );
}

function Card({ entity }) {
  return (
    <section class="entity">
      <header>
        <Button look="link" onClick={() => openEntity(entity.id)}>
          {entity.name}
        </Button>
        <span class="faint">{entity.kind}</span>
      </header>
      {entity.aliases.length > 0 && <p class="faint">Also {entity.aliases.join(", ")}</p>}
      {entity.notes && <p class="notes">{entity.notes}</p>}
      <ul>
        {entity.facts.map((fact) => (
          <li key={fact.id} title={`${fact.where}: ${fact.quote}`}>
            {fact.text}
          </li>
        ))}
      </ul>
    </section>
  );
}

function Cards({ entities, empty }) {
  if (entities?.length === 0) return <p class="empty">{empty}</p>;
  return entities?.map?.((entity) => <Card key={entity.id} entity={entity} />);
}

const Here = () => (
  <Cards
    entities={view.value?.cast}
    empty="People and places appear here once the text names them and a model has read it. You can add your own."
  />
);

const Everyone = () => (
  <Cards entities={useQuery("entities")} empty="Nobody yet. Add someone, or let the model write." />
);

const TABS = { "In this part": Here, Everyone };

export function CastPane() {
  const [tab, setTab] = useState(Object.keys(TABS)[0]);
  const Shown = TABS[tab];
  return (
    <aside class="pane cast" aria-label="Entities">
      <div role="tablist">
        {Object.keys(TABS).map((name) => (
          <Button key={name} role="tab" aria-selected={name === tab} onClick={() => setTab(name)}>
            {name}
          </Button>
        ))}
      </div>
      <div class="scroll">
        <Shown />
      </div>
      <footer>
        <Button look="quiet" onClick={() => openEntity(null)}>
          + person, place or thing
        </Button>
        <Lorebook />
      </footer>
    </aside>
  );
}
