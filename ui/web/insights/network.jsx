// Who meets whom, on what terms, and what to do if they all get on too well.
import { signal } from "@preact/signals";
import { useState } from "preact/hooks";
import { Button, counted, Select } from "../controls.jsx";
import { change, modelIsBusy, seek, start, tell, useQuery } from "../desk/store.js";
import { colour, Graph } from "../plot/graph.jsx";
import { figure } from "./charts.jsx";

export const unit = signal("hundredth");
const UNITS = { hundredth: "Share 1% of the book", scene: "Share a scene" };
const MEASURES = {
  density: "Density",
  average_edge_weight: "Warmth",
  clustering: "Clustering",
  assortativity: "Like with like",
};

function paint({ nodes, edges }, every) {
  const font = { size: 19, align: "center", strokeWidth: 5, strokeColor: colour("paper") };
  return {
    nodes: nodes.map((node) => ({
      ...node,
      font,
      borderWidth: 0,
      color: colour(node.absent ? "rule" : "ink"),
      label: node.absent ? "" : node.label,
    })),
    edges: edges
      .filter((edge) => every || !edge.slight)
      .map((edge) => {
        const color = colour(edge.sign > 0 ? "accent" : "problem");
        const dashes = edge.sign < 0 && [9, 9];
        return { ...edge, dashes, smooth: false, color: { color, highlight: color, opacity: 0.6 } };
      }),
  };
}

function Figures({ found }) {
  const { network, paper } = found;
  const rows = {
    "This book": network,
    "Its warm links": network.positive,
    "Its cold links": network.negative,
  };
  const cells = (show) => Object.keys(MEASURES).map((key) => <td key={key}>{show(key)}</td>);
  return (
    <section aria-label="Figures">
      <table>
        <tr>
          <td />
          {cells((key) => MEASURES[key])}
        </tr>
        {Object.entries(rows).map(([name, row]) => (
          <tr key={name} class={row === network && "own"}>
            <th>{name}</th>
            {cells((key) => figure(row[key]))}
          </tr>
        ))}
        {Object.entries(paper).map(([name, row]) => (
          <tr key={name} class="faint">
            <th>{name}</th>
            {cells((key) => (
              <span title={`Standard deviation ${row[key][1]}`}>{figure(row[key][0])}</span>
            ))}
          </tr>
        ))}
      </table>
      <p class="faint">
        {counted(network.nodes, "name")} and {counted(network.edges, "link")}. Warmth is the average
        edge weight, from −1 to 1. The grey rows are means from a study of short science fiction; a
        novel, or another genre, may differ for good reasons.
      </p>
    </section>
  );
}

function Advice({ advice }) {
  const fault = [advice.friendly && "friendlier", advice.tight && "more tightly knit"];
  const plot = async ({ one, other }) => {
    const done = await change("set_at_odds", { one, other });
    const run = () => change("undo", { changeset: done.result });
    if (done) tell(`${one[0]} and ${other[0]} are at odds in the plot.`, { label: "Undo", run });
  };
  const expand = ({ task }) => {
    seek(task.node);
    start(task);
  };
  return (
    <section class="suggestion stack" aria-label="Advice">
      <p>
        This cast is {fault.filter(Boolean).join(" and ")} than those of the study's human writers,
        as a model's often is. {advice.pairs.length > 0 && "A conflict would tell most between:"}
      </p>
      {advice.pairs.map((pair) => (
        <div key={pair.task.note}>
          <strong>
            {pair.one[0]} and {pair.other[0]}
          </strong>
          <div class="row">
            <Button disabled={modelIsBusy.value} title={advice.next} onClick={() => expand(pair)}>
              {advice.next ? "Plan it into what is next" : "Suggest a scene"}
            </Button>
            {advice.plot && <Button onClick={() => plot(pair)}>Add to the plot</Button>}
          </div>
        </div>
      ))}
    </section>
  );
}

function Link({ id, stage, onClose }) {
  const [one, other] = id.split("-");
  const link = useQuery("insights/link", { unit: unit.value, one, other, stage });
  return (
    link?.passages && (
      <section class="stack" aria-label="Passages">
        <div class="row">
          <h3 class="grow">{link.names.join(" and ")}</h3>
          <Button look="quiet" aria-label="Close" onClick={onClose}>
            ✕
          </Button>
        </div>
        <p class="faint">Together in {counted(link.count, "place")}.</p>
        {link.passages.map(({ scene, label, words, text, positive }, at) => (
          <div key={at} class={positive ? "passage warm" : "passage cold"}>
            <Button look="link" onClick={() => seek(scene, words)}>
              <span class="faint">{label}</span> {text}
            </Button>
          </div>
        ))}
      </section>
    )
  );
}

export function Network({ found, stage }) {
  const [upTo, setUpTo] = useState(Number.POSITIVE_INFINITY);
  const [link, setLink] = useState();
  const [every, setEvery] = useState(false);
  const chapters = Math.min(upTo, found.chapters.length);
  const graph = useQuery("insights/graph", { unit: unit.value, chapters, stage });
  const pick = (value) => {
    unit.value = value;
  };
  return (
    <div class="plot">
      <main class="pane">
        {found.cast.length === 0 && <p class="blank">Nobody in the book has a name yet.</p>}
        {found.cast.length > 0 && graph?.nodes && (
          <Graph
            label="Cast network"
            data={{ ...graph, every }}
            style={(data) => paint(data, every)}
            onSelect={(node, edge) => setLink(node === undefined ? edge : undefined)}
            place={(view) => view.fit({ maxZoomLevel: 0.9 })}
            placed={graph.nodes.length}
          />
        )}
        <div class="row timeline">
          <input
            class="grow"
            type="range"
            aria-label="Up to chapter"
            min="1"
            max={found.chapters.length}
            value={chapters}
            onInput={(event) => setUpTo(Number(event.target.value))}
          />
          <span class="faint up-to">To the end of {found.chapters[chapters - 1].label}</span>
          <span class="key warm">warm</span>
          <span class="key cold">cold</span>
          <Button look="quiet" aria-pressed={every} onClick={() => setEvery(!every)}>
            Every link
          </Button>
          <Select
            label=""
            aria-label="Linked if they"
            options={UNITS}
            value={unit.value}
            onPick={pick}
          />
        </div>
      </main>
      <aside class="scroll stack">
        {link ? (
          <Link id={link} stage={stage} onClose={() => setLink()} />
        ) : (
          <>
            <Figures found={found} />
            {found.advice && <Advice advice={found.advice} />}
            <p class="faint">Click a link to read the passages behind it.</p>
          </>
        )}
      </aside>
    </div>
  );
}
