// Two sets of books, by the networks of their casts.
import { useEffect, useState } from "preact/hooks";
import { get, post } from "../api.js";
import { JobProgress, Problem } from "../controls.jsx";

const NAMES = {
  density: "Density",
  average_edge_weight: "Average edge weight",
  clustering: "Clustering",
  assortativity: "Assortativity",
};
const COLUMNS = {
  one: "First set",
  other: "Second set",
  wasserstein: "Wasserstein distance",
  p: "Welch's p",
};

export function Comparing() {
  const [books, setBooks] = useState([]);
  const [found, setFound] = useState();
  const [problem, setProblem] = useState("");
  const load = () => get("comparison").then(setFound);
  useEffect(() => void get("library").then(setBooks), []);
  useEffect(() => {
    const timer = found?.job.running && setTimeout(load, 300);
    return () => clearTimeout(timer);
  }, [found]);
  const compare = (event) => {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    setProblem("");
    post("comparison", { one: form.getAll("one"), other: form.getAll("other") }).then(
      load,
      (error) => setProblem(error.message),
    );
  };
  return (
    <form class="teaching" onSubmit={compare}>
      <p class="faint">
        Do two sets of books differ in how their casts are knit? The first comparison downloads up
        to 1 GB of small models.
      </p>
      <div class="sample">
        {["one", "other"].map((set) => (
          <fieldset key={set}>
            <legend>{COLUMNS[set]}</legend>
            {books.map(({ name, title, words }) => (
              <label class="tick" key={name}>
                <input type="checkbox" name={set} value={name} disabled={!words} />
                {title || name}
              </label>
            ))}
          </fieldset>
        ))}
      </div>
      <div class="row">
        <button type="submit" class="primary">
          Compare
        </button>
        {found?.job.running && (
          <JobProgress job={found.job} onStop={() => post("comparison/stop")} />
        )}
      </div>
      <Problem text={problem || found?.job.error} />
      {found?.rows.length > 0 && (
        <table aria-label="Differences">
          <tr>
            <td />
            {Object.values(COLUMNS).map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
          {found.rows.map((row) => (
            <tr key={row.measure}>
              <th>{NAMES[row.measure]}</th>
              {Object.keys(COLUMNS).map((key) => (
                <td key={key}>{row[key]?.toFixed(3) ?? "Too few books"}</td>
              ))}
            </tr>
          ))}
        </table>
      )}
    </form>
  );
}
