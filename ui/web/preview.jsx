// How a manuscript would be split, for the author to mend before it becomes a book.
import { useEffect, useState } from "preact/hooks";
import { get, post } from "./api.js";
import { Button, counted, Dialog, withFields } from "./controls.jsx";

const KINDS = { part: "Part", chapter: "Chapter", scene: "Scene", matter: "Matter" };

function Splitter({ path, section, onSplit, onClose }) {
  const [paragraphs, setParagraphs] = useState([]);
  useEffect(() => {
    get(`${path}/paragraphs`, { at: section.at }).then(setParagraphs);
  }, []);
  return (
    <Dialog title="Which paragraph starts the new chapter?" onClose={onClose} wide>
      <div class="stack">
        {paragraphs.map(({ at, opening }) => (
          <Button key={at} look="link" onClick={() => onSplit(at)}>
            {opening}
          </Button>
        ))}
      </div>
    </Dialog>
  );
}

function Section({ section, act, onSplit }) {
  const { at, kind } = section;
  return (
    <li class={kind}>
      <select
        aria-label="Kind"
        value={kind}
        onChange={(event) => act("kind", { at, kind: event.target.value })}
      >
        {Object.entries(KINDS).map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
      <span class="grow">
        <strong>{section.title}</strong> <span class="faint">{section.opening}</span>
      </span>
      <span class="faint">{section.words.toLocaleString("en")}</span>
      <Button look="quiet" disabled={!at} onClick={() => act("merge", { at })}>
        Merge up
      </Button>
      <Button look="quiet" disabled={section.paragraphs < 2} onClick={onSplit}>
        Split
      </Button>
    </li>
  );
}

export function Preview() {
  const [path, setPath] = useState();
  const [split, setSplit] = useState();
  const [splitting, setSplitting] = useState();
  const [problem, setProblem] = useState("");
  const refused = (error) => setProblem(error.message);
  const load = (from) =>
    get(`${from}/sections`).then((loaded) => {
      setPath(from);
      setSplit(loaded);
      setProblem("");
    });
  useEffect(() => {
    addEventListener("ex3-arrival", (event) => load(`arrivals/${event.detail}`).catch(refused));
  }, []);
  if (!split)
    return (
      <p class="empty">
        You will see its chapters here, and can mend the split before it becomes a book.
      </p>
    );

  const act = (action, body) => {
    setSplitting();
    post(`${path}/${action}`, body)
      .then(() => load(path))
      .catch(refused);
  };
  const accept = (fields, form) => {
    form.accept.disabled = true;
    post(`${path}/accept`, fields)
      .then((book) => location.assign(`/desk?${new URLSearchParams({ book })}`))
      .catch(refused)
      .finally(() => form.accept.removeAttribute("disabled"));
  };
  const chapters = split.sections.filter((section) => section.kind === "chapter").length;
  return (
    <div class="preview stack" key={path}>
      <form class="row" onSubmit={withFields(accept)}>
        <label class="grow">
          <span>Title of the book</span>
          <input name="title" defaultValue={split.title} />
        </label>
        <button type="submit" name="accept" class="primary">
          Import {chapters || !split.entities ? counted(chapters, "chapter") : "the lorebook"}
        </button>
      </form>
      {problem && (
        <p class="problem" role="alert">
          {problem}
        </p>
      )}
      <ol>
        {split.sections.map((section) => (
          <Section
            key={section.at}
            section={section}
            act={act}
            onSplit={() => setSplitting(section)}
          />
        ))}
      </ol>
      {splitting && (
        <Splitter
          path={path}
          section={splitting}
          onSplit={(at) => act("split", { at })}
          onClose={() => setSplitting()}
        />
      )}
    </div>
  );
}
