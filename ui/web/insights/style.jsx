// How the prose compares with published fiction, and the phrases that it leans on.
import { useState } from "preact/hooks";
import { Button } from "../controls.jsx";
import { change, may, outline, seek, tell, useQuery } from "../desk/store.js";
import { Bars, figure, Gauge } from "./charts.jsx";

const MEASURES = {
  distinct_ratio_by_window: ["Range of words", "Distinct ratio, in each 1,000 words"],
  distinct_2_by_window: ["Range of word pairs", "Distinct-2, in each 1,000 words"],
  self_bleu: ["Sentences that echo others", "Self-BLEU"],
  self_bertscore: ["Likeness of each sentence to the next", "Self-BERTScore"],
  perplexity: ["Unexpected wording", "Perplexity"],
  protagonist_ratio: ["People who keep turning up", "Protagonist ratio"],
};
const BY_CHAPTER = {
  dialogue_share: ["Dialogue", (share) => `${Math.round(100 * share)}% dialogue`],
  sentence_length: ["Length of sentences", (mean) => `${mean.toFixed(0)} words on average`],
  sentence_spread: ["Variety in that length", (words) => `give or take ${words.toFixed(0)} words`],
};

function Uses({ phrase }) {
  const uses = useQuery("insights/phrase", { phrase });
  return uses?.map?.(({ scene, label, start, words, before, after }) => (
    <div class="passage" key={`${scene} ${start}`}>
      <Button look="link" onClick={() => seek(scene, words, start)}>
        <span class="faint">{label}</span> …{before}
        <mark>{words}</mark>
        {after}…
      </Button>
    </div>
  ));
}

const ban = async (phrase) =>
  (await change("ban", { phrase })) && tell(`The model will not write “${phrase}” again.`);

function Phrases({ style }) {
  const [shown, setShown] = useState();
  const against = style.phrases_against === "author" ? "your own prose" : "published fiction";
  return (
    <aside class="scroll stack" aria-label="Overused phrases">
      <h3>Phrases it leans on</h3>
      <p class="faint">
        {style.phrases.length ? "Each is" : "No phrase is"} far commoner
        {style.phrases_against === "author" ? " in what the model wrote" : " here"} than in{" "}
        {against}.
      </p>
      {style.phrases.map(({ phrase, count }) => (
        <div key={phrase}>
          <Button
            look="link"
            aria-expanded={shown === phrase}
            onClick={() => setShown(shown === phrase ? undefined : phrase)}
          >
            {phrase} <span class="faint">{count} times</span>
          </Button>
          {shown === phrase && may("author") && (
            <Button look="quiet" onClick={() => ban(phrase)}>
              Ban it
            </Button>
          )}
          {shown === phrase && <Uses phrase={phrase} />}
        </div>
      ))}
    </aside>
  );
}

export function Style({ found: { style, chapters } }) {
  return (
    <div class="plot">
      <main class="sheet scroll">
        <p class="faint">
          The shaded ranges are those of{" "}
          {outline.value.language === "zh"
            ? "two classical novels only"
            : "older novels and stories"}
          .
        </p>
        <table aria-label="Measures">
          {Object.entries(MEASURES).map(([key, [plain, name]]) => (
            <tr key={key}>
              <th>
                {plain} <span class="faint">{name}</span>
              </th>
              <td>{figure(style[key], key === "perplexity" ? 1 : 3)}</td>
              <td title={style.human[key].join(" to ")}>
                {style[key] != null && <Gauge value={style[key]} range={style.human[key]} />}
              </td>
            </tr>
          ))}
        </table>
        {Object.entries(BY_CHAPTER).map(([key, [label, say]]) => {
          const values = style.chapters.map((chapter) => (chapter.words ? chapter[key] : null));
          const band = style.human[key];
          const high = Math.max(...values, ...band);
          return (
            <section key={key}>
              <h3>{label}</h3>
              <Bars {...{ label, chapters, values, high, band, say }} />
            </section>
          );
        })}
      </main>
      <Phrases style={style} />
    </div>
  );
}
