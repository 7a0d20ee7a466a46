// The foot of the desk: the next step, or the one under way.

import { Button, counted, JobProgress, Select } from "../controls.jsx";
import { pace as chosenPace } from "./preferences.js";
import { asked, change, job, may, outline, room, select, selected, start, stop } from "./store.js";

const PACES = {
  node: "I approve every step",
  chapter: "Pause after each chapter",
  outline: "Plan the whole outline first",
  autopilot: "Autopilot",
};
const STARTS = {
  chapter: "Write the next chapter",
  outline: "Plan the whole outline",
  autopilot: "Write the rest of the book",
};

const setCareful = ({ target }) =>
  change("set_options", { node_id: "book", options: { careful: target.checked } });

function Next() {
  const pace = chosenPace.value;
  const pick = (value) => {
    chosenPace.value = value;
  };
  const { next } = outline.value;
  if (!next)
    return (
      <span class="faint">
        All that is planned is written. Add a scene, or ask what could happen next.
      </span>
    );
  const review = pace === "node" && next.review;
  return (
    <>
      <Select label="Pace" options={PACES} value={pace} onPick={pick} />
      <label title="The model keeps the best of several takes, which is slower">
        <input type="checkbox" checked={outline.value.careful} onChange={setCareful} />
        Careful
      </label>
      <Button
        id="next"
        look="primary"
        disabled={review && next.node === selected.value}
        onClick={() => (review ? select(next.node) : start({ action: "advance", pace }))}
      >
        {STARTS[pace] ?? next.label}
      </Button>
    </>
  );
}

export function JobBar() {
  const { id, running, background, error, notices = [] } = job.value ?? {};
  return (
    <footer class="job">
      {may("author") && (!running || background) && room.value === "Write" && <Next />}
      {may("author") && !running && outline.value.unread > 0 && (
        <Button
          look="quiet"
          title="Fill in the outline and the cast"
          onClick={() => start({ action: "extract" })}
        >
          Read {counted(outline.value.unread, "new word")}
        </Button>
      )}
      {running && (may("author") || !background) && <JobProgress job={job.value} onStop={stop} />}
      {(error || notices.length > 0) && (
        <span class={error ? "problem" : "faint"} role="alert">
          {error || notices.at(-1)}
        </span>
      )}
      {error && asked.value?.id === id && (
        <Button onClick={() => start(asked.value.task)}>Try again</Button>
      )}
    </footer>
  );
}
