// The model chooser.
import { useEffect, useState } from "preact/hooks";
import { follow, get, post } from "./api.js";
import { Button, JobProgress, Problem, withFields } from "./controls.jsx";

function Offer({ offer, choose, busy }) {
  const figures = [offer.memory && `${offer.memory} of memory`, ...offer.languages, offer.licence];
  return (
    <li class={offer.chosen && "chosen"}>
      <div>
        <strong>{offer.label}</strong>
        {offer.recommended && <span class="badge">Recommended for this machine</span>}
        <p>{offer.about}</p>
        <span class="faint">{figures.filter(Boolean).join(" · ")}</span>
      </div>
      {offer.chosen && offer.ready ? (
        <span class="badge">In use</span>
      ) : (
        <Button
          look={offer.recommended && "primary"}
          disabled={busy}
          onClick={() => choose(offer.name)}
        >
          {offer.ready ? "Use" : `Download ${offer.download}`}
        </Button>
      )}
    </li>
  );
}

export function Models({ onChange }) {
  const [offers, setOffers] = useState([]);
  const [download, setDownload] = useState();
  const [refusal, setRefusal] = useState("");
  useEffect(() => follow("events", (now) => setDownload(now?.download)), []);
  useEffect(() => {
    get("models").then(setOffers).then(onChange);
  }, [download?.id, download?.running]);
  const choose = (name) => {
    setRefusal("");
    post("models/choose", { name }).catch((error) => setRefusal(error.message));
  };
  const problem = refusal || download?.error;
  return (
    <div class="models">
      {download?.running && <JobProgress job={download} onStop={() => post("models/stop")} />}
      <Problem text={problem} />
      <ul>
        {offers.map((offer) => (
          <Offer key={offer.name} offer={offer} choose={choose} busy={download?.running} />
        ))}
      </ul>
      <form class="row" onSubmit={withFields(({ name }) => choose(name))}>
        <label class="grow">
          <span>
            Another model: a GGUF file, a Hugging Face repository, or the URL of a server, which is
            then sent your text
          </span>
          <input name="name" required />
        </label>
        <button type="submit">Use it</button>
      </form>
    </div>
  );
}
