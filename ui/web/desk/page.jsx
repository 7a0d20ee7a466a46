// The middle pane: the selected node's plan, what the model offers for it, and its text.
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, withFields } from "../controls.jsx";
import { Corkboard } from "./corkboard.jsx";
import { Dock } from "./dock.jsx";
import { Editor, Field } from "./editor.jsx";
import { Heading, Reliants } from "./heading.jsx";
import { Options } from "./options.jsx";
import { Proposal } from "./proposal.jsx";
import { SceneText } from "./scene-text.jsx";
import { job, may, modelIsBusy, start, view } from "./store.js";

function Actions({ node }) {
  const form = useRef();
  const ask = (action) => {
    const { note, count } = form.current.elements;
    start({ action, node: node.id, note: note.value, count: count?.value || null });
  };
  const continues = node.actions[0].action === "continue";
  const due = node.approved && !node.proposals.length && !node.written && !node.children.length;
  return (
    <form class="actions" ref={form} onSubmit={withFields(() => ask(node.actions[0].action))}>
      {node.actions.map(({ action, label }, index) => (
        <Button
          key={action}
          look={due && !index && "primary"}
          disabled={modelIsBusy.value}
          onClick={() => ask(action)}
        >
          {label}
        </Button>
      ))}
      {continues && (
        <input
          name="count"
          type="number"
          min="1"
          aria-label="Chapters to come"
          placeholder="Chapters to come"
        />
      )}
      <input
        name="note"
        aria-label="Direction"
        placeholder={
          continues ? "Where is the story going?" : "A note of direction, if you have one"
        }
      />
    </form>
  );
}

// Keeps the newest words in sight, unless the author has scrolled away or is typing.
function Live({ node }) {
  const { live } = job.value ?? {};
  const box = useRef();
  const shows = live?.node === node.id && ["prose", "plan"].includes(live.kind);
  const wasShowing = useRef(false);
  useLayoutEffect(() => {
    const below = box.current?.getBoundingClientRect().bottom - innerHeight;
    const inSight = !wasShowing.current || (below > -150 && below < 0);
    if (shows && inSight && !document.activeElement.isContentEditable)
      box.current.scrollIntoView({ block: "end" });
    wasShowing.current = shows;
  });
  return (
    shows && (
      <section class="proposal live" ref={box}>
        <header>
          {live.kind === "prose" ? "The model is writing…" : "The model is planning…"}
        </header>
        {live.kind === "prose" ? (
          <Editor text={live.text} label="Being written" readOnly />
        ) : (
          <div class="difference">{live.text}</div>
        )}
      </section>
    )
  );
}

function Proposals({ node, kinds }) {
  const proposals = node.proposals.filter((proposal) => kinds.includes(proposal.kind));
  return proposals.map((proposal) => (
    <Proposal key={proposal.id} node={node} proposal={proposal} />
  ));
}

function Plan({ node }) {
  return (
    <div class="plan">
      {node.kind === "book" && (
        <Field
          view={node}
          field="premise"
          label="Premise"
          look="summary labelled"
          hint="Who is it about, and what stands in their way?"
        />
      )}
      <Field
        view={node}
        field="summary"
        label="Summary"
        look="summary labelled"
        hint={`What happens in this ${node.kind}?`}
      />
      <Proposals node={node} kinds={["summary", "abstract"]} />
      <div class="folds">
        {may("author") && <Options node={node} />}
        {node.reliants.length > 0 && <Reliants node={node} />}
      </div>
      {may("author") && node.actions.length > 0 && <Actions node={node} />}
    </div>
  );
}

export function Page() {
  const node = view.value;
  if (!node) return <main class="pane page" />;
  return (
    <main class="pane page scroll" key={node.id} data-node={node.id}>
      <article>
        <Heading node={node} />
        {node.kind !== "matter" && <Plan node={node} />}
        <Proposals node={node} kinds={["idea", "conflict"]} />
        {"text" in node.fields && <SceneText node={node} />}
        <Proposals node={node} kinds={["draft"]} />
        <Live node={node} />
        {node.children.length > 0 && <Corkboard node={node} />}
        {node.kind === "book" && !node.children.length && !node.fields.premise && (
          <p class="empty">
            Give a premise above, or press “+ scene” on the left and start typing.
          </p>
        )}
      </article>
      {node.kind === "scene" && !node.locked && may("author") && <Dock node={node} />}
    </main>
  );
}
