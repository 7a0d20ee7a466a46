// What the model would be told for a node, and the templates that it is made from.
import { useState } from "preact/hooks";
import { Button, Dialog, Select, withFields } from "../controls.jsx";
import { change, useQuery } from "./store.js";

function Templates() {
  const [name, setName] = useState("scene");
  const { usual, own } = useQuery("templates") ?? {};
  if (!usual) return null;
  const options = Object.fromEntries(
    Object.keys(usual).map((key) => [key, key in own ? `${key} (yours)` : key]),
  );
  const save = (source) => change("override_template", { name, source });
  const source = own[name] ?? usual[name];
  return (
    <details class="options">
      <summary>Advanced: reword the prompts for this book</summary>
      <form class="stack" onSubmit={withFields((fields) => save(fields.source))}>
        <Select label="Template" options={options} value={name} onPick={setName} />
        <textarea
          key={`${name}${source}`}
          name="source"
          aria-label="Source of the template"
          rows="12"
          spellcheck={false}
          defaultValue={source}
        />
        <div class="row">
          <button type="submit">Use this wording</button>
          <Button disabled={!(name in own)} onClick={() => save(null)}>
            Reset
          </Button>
        </div>
      </form>
    </details>
  );
}

function Budget({ window, prompt, reply }) {
  const figure = (tokens) => tokens.toLocaleString("en");
  return (
    <div>
      <meter max={window} value={prompt + reply} aria-label="Tokens used" />
      <span class="faint">
        {figure(prompt)} tokens of prompt{reply > 0 && ` and ${figure(reply)} kept for the reply`},
        in a window of {figure(window)}
      </span>
    </div>
  );
}

export function PromptDialog({ node, onClose }) {
  const seen = useQuery(`nodes/${node}/prompt`);
  return (
    <Dialog title="What the model sees" onClose={onClose} wide>
      <div class="prompt stack">
        {seen?.messages ? (
          <Budget {...seen} />
        ) : (
          <p class={seen ? "problem" : "empty"}>{seen?.error ?? "Asking the model to count…"}</p>
        )}
        <Templates />
        {seen?.messages?.map(({ role, text, tokens }, index) => (
          <section key={index}>
            <span class="faint">
              {role} · {tokens} tokens
            </span>
            <pre>{text}</pre>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
