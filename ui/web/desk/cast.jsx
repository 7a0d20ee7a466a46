// Entities: those in the selected node as of that node, or everyone.
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { upload } from "../api.js";
import { Button } from "../controls.jsx";
import { inBook } from "./address.js";
import { may, open, seek, tell, useQuery, view } from "./store.js";

export function Card({ entity }) {
  return (
    <section class="entity">
      <header>
        <Button look="link" onClick={() => may("author") && open("entity", { id: entity.id })}>
          {entity.name}
        </Button>
        <span class="faint">{entity.kind}</span>
      </header>
      {entity.aliases.length > 0 && <p class="faint">Also {entity.aliases.join(", ")}</p>}
      {entity.notes && <p class="notes">{entity.notes}</p>}
      <ul>
        {entity.facts.map((fact) => (
          <li key={fact.id}>
            <Button
              look="link"
              title={`${fact.where}: ${fact.quote}`}
              onClick={() => seek(fact.scene, fact.quote)}
            >
              {fact.text}
            </Button>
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

export function Here() {
  // Drawn once the text is, which is what the author clicked for.
  const [cast, setCast] = useState(view.value.cast);
  useEffect(() => {
    const timer = setTimeout(() => setCast(view.value.cast), 30);
    return () => clearTimeout(timer);
  }, [view.value]);
  const cards = () => (
    <Cards
      entities={cast}
      empty="People and places appear here once the text names them and a model has read it. You can add your own."
    />
  );
  return useMemo(cards, [cast]);
}

export function Everyone() {
  const [wanted, setWanted] = useState("");
  const matches = ({ name, aliases }) =>
    `${name} ${aliases}`.toLowerCase().includes(wanted.toLowerCase());
  return (
    <>
      <input
        type="search"
        aria-label="Find a name"
        placeholder="Find a name"
        onInput={(event) => setWanted(event.target.value)}
      />
      <Cards
        entities={useQuery("entities")?.filter?.(matches)}
        empty="Nobody yet. Add someone, or let the model write."
      />
    </>
  );
}

export function AddEntities() {
  const picker = useRef();
  const send = () =>
    upload(inBook("lorebook"), picker.current.files[0])
      .then((count) => tell(`The lorebook's entries (${count}) are in the cast.`))
      .catch((error) => tell(error.message));
  return (
    <footer>
      <Button look="quiet" onClick={() => open("entity")}>
        + person, place or thing
      </Button>
      <Button look="quiet" onClick={() => picker.current.click()}>
        + lorebook
      </Button>
      <input type="file" ref={picker} accept=".json,.lorebook" onChange={send} hidden />
    </footer>
  );
}
