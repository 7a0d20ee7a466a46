// The story's arcs on a timeline, over the tension of each chapter.
import { Button, counted } from "../controls.jsx";
import { change, modelIsBusy, room, seek, start, tell } from "../desk/store.js";
import { Bars } from "./charts.jsx";

export function Arcs({ found }) {
  const { arcs, chapters } = found;
  const tensions = chapters.map((chapter) => chapter.tension);
  const known = tensions.filter((tension) => tension != null);
  const makeParts = async () => {
    const firsts = arcs.map((arc) => chapters[arc.first - 1].id);
    const done = await change("make_parts", { firsts });
    if (!done) return;
    const run = () => change("undo", { changeset: done.result });
    tell(`The outline has ${counted(arcs.length, "part")}.`, { label: "Undo", run });
    room.value = "Write";
  };
  return (
    <main class="sheet scroll">
      <div class="row">
        <h3 class="grow">{counted(arcs.length, "arc")}</h3>
        <Button disabled={modelIsBusy.value} onClick={() => start({ action: "arcs" })}>
          Title and summarise them
        </Button>
        {!found.has_parts && arcs.length > 1 && (
          <Button onClick={makeParts}>Make them the parts</Button>
        )}
      </div>
      <p class="faint">
        An arc ends where the story leaves its people, places and things behind. The bars are
        tension: how much of each chapter reads as dark.
      </p>
      <div class="along spans">
        {arcs.map((arc, at) => (
          <span key={arc.first} title={arc.title} style={{ flexGrow: arc.last - arc.first + 1 }}>
            {at + 1}
          </span>
        ))}
      </div>
      {known.length > 0 && (
        <Bars
          label="Tension"
          chapters={chapters}
          values={tensions}
          low={Math.min(...known) - 0.05}
          high={Math.max(...known)}
          say={(tension) => `tension ${Math.round(100 * tension)}%`}
        />
      )}
      <ol class="arcs" aria-label="Arcs">
        {arcs.map(({ first, last, title, summary, keywords }, at) => (
          <li key={first}>
            <Button look="link" onClick={() => seek(chapters[first - 1].id)}>
              <strong>
                {at + 1}. {title || keywords.slice(0, 3).join(", ")}
              </strong>{" "}
              <span class="faint">
                {first === last ? `Chapter ${first}` : `Chapters ${first} to ${last}`}
              </span>
            </Button>
            <p>{summary}</p>
          </li>
        ))}
      </ol>
    </main>
  );
}
