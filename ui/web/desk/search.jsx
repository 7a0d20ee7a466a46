// Find and replace through the book; or, for an entity, the preview of its new name.
import { useState } from "preact/hooks";
import { Button, counted, Dialog } from "../controls.jsx";
import { change, may, seek, tell, useQuery } from "./store.js";

function Hit({ hit, replacing, skipped, onToggle }) {
  return (
    <li>
      {replacing && (
        <input
          type="checkbox"
          aria-label="Replace this one"
          checked={!skipped}
          onChange={onToggle}
        />
      )}
      <Button
        look="link"
        onClick={() => seek(hit.node, hit.field === "text" ? hit.words : "", hit.start)}
      >
        <span class="faint">
          {hit.where}
          {hit.field !== "text" && ` (${hit.field})`}
        </span>
        <span class="difference">
          {hit.before}
          {replacing && !skipped ? (
            <>
              <del>{hit.words}</del>
              <ins>{hit.new}</ins>
            </>
          ) : (
            <mark>{hit.words}</mark>
          )}
          {hit.after}
        </span>
      </Button>
    </li>
  );
}

// Kept between openings, for the author who goes from one hit to the next.
let lastQuery = { find: "", replacement: "", match_case: false, whole_words: false };

export function SearchDialog({ entity, onClose }) {
  const [query, setQuery] = useState(
    entity ? { find: "", replacement: entity.name, entity: entity.id } : lastQuery,
  );
  const [skipped, setSkipped] = useState([]);
  if (!entity) lastQuery = query;
  const found = useQuery((entity || query.find) && "search", query);
  const set = (name, property) => (event) => {
    setQuery({ ...query, [name]: event.target[property] });
    if (name !== "replacement") setSkipped([]);
  };
  const toggle = (key) =>
    setSkipped(
      skipped.includes(key) ? skipped.filter((other) => other !== key) : [...skipped, key],
    );
  const count = (found?.count ?? 0) - (found?.locked ?? 0) - skipped.length;
  const replace = async () => {
    const done = await change("replace", { query, skipped });
    if (!done) return;
    onClose();
    tell(`Changed in ${counted(count, "place")}.`, {
      label: "Undo",
      run: () => change("undo", { changeset: done.result }),
    });
  };
  const tick = (name, label) => (
    <label class="tick">
      <input type="checkbox" checked={query[name]} onChange={set(name, "checked")} />
      {label}
    </label>
  );
  return (
    <Dialog title={entity ? `Rename ${entity.name}` : "Find and replace"} onClose={onClose} wide>
      <div class="row">
        {!entity && (
          <label class="grow">
            <span>Find</span>
            <input value={query.find} onInput={set("find", "value")} autofocus />
          </label>
        )}
        <label class="grow">
          <span>{entity ? "New name" : "Replace with"}</span>
          <input
            value={query.replacement}
            onInput={set("replacement", "value")}
            autofocus={!!entity}
          />
        </label>
        <Button
          look="primary"
          disabled={(count <= 0 && !entity) || !may("author")}
          onClick={replace}
        >
          {entity ? "Rename" : "Replace all"}
        </Button>
      </div>
      <div class="row">
        {!entity && tick("match_case", "Match case")}
        {!entity && tick("whole_words", "Whole words")}
        <span class="grow" />
        <span class="faint" role="status">
          {found?.hits && counted(found.count, "place")}
          {found?.count > found?.hits?.length && `, the first ${found.hits.length} shown`}
          {found?.locked > 0 && `; ${found.locked} locked, which will stay`}
          {found?.error}
        </span>
      </div>
      <ol class="listing hits">
        {found?.hits?.map((hit) => (
          <Hit
            key={hit.key}
            hit={hit}
            replacing={!!query.replacement}
            skipped={skipped.includes(hit.key)}
            onToggle={() => toggle(hit.key)}
          />
        ))}
      </ol>
    </Dialog>
  );
}
