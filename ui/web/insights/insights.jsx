// The insights tab: the book from above.
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Button, JobProgress, Problem, Tabs } from "../controls.jsx";
import { outline, request, survey, useQuery, version } from "../desk/store.js";
import { Arcs } from "./arcs.jsx";
import { Cast } from "./cast.jsx";
import { Network, unit } from "./network.jsx";
import { Style } from "./style.jsx";

// Each with the part of the answer that it waits for.
const PAGES = {
  Network: [Network, "network"],
  Cast: [Cast, "cast"],
  Arcs: [Arcs, "arcs"],
  Style: [Style, "style"],
};
const page = signal("Network");
const measure = () => request("insights/start");

export function Insights() {
  const job = survey.value;
  const stage = `${job?.id} ${job?.label} ${job?.running}`;
  const found = useQuery("insights", { unit: unit.value, stage });
  const written = outline.value.rows[0].words > 0;
  const ready = found?.download === 0;
  useEffect(() => {
    if (ready && written && !(job?.running || job?.stopped || job?.error)) measure();
  }, [ready, version.value, job?.running]);
  if (!found || found.error) return <Problem text={found?.error} />;
  if (!written || !(ready || job))
    return (
      <div class="blank stack">
        <p>
          Insights show who is in the book and how they get on, where its arcs begin and end, and
          how its prose compares with published fiction. All of it is worked out on this machine.
        </p>
        {written ? (
          <Button look="primary" onClick={measure}>
            Download {found.download} MB, and measure the book
          </Button>
        ) : (
          <p class="faint">Write a scene, and come back.</p>
        )}
      </div>
    );
  const [Page, needs] = PAGES[page.value];
  const show = (name) => {
    page.value = name;
  };
  return (
    <div class="insights">
      <div class="row toolbar">
        <Tabs names={Object.keys(PAGES)} shown={page.value} onShow={show} />
        {job?.running && <JobProgress job={job} onStop={() => request("insights/stop")} />}
        <Problem text={job?.error} />
        {!job?.running && (job?.error || job?.stopped) && (
          <Button onClick={measure}>Carry on measuring</Button>
        )}
      </div>
      {found[needs] ? (
        <Page found={found} stage={stage} />
      ) : (
        <p class="blank">This fills in as the book is read.</p>
      )}
    </div>
  );
}
