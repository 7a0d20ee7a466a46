// The middle pane: the selected node's plan, what the model offers for it, and its text.
import { useLayoutEffect, useRef } from "preact/hooks";
import { Button, counted, withFields } from "../controls.jsx";
import { Editor, Field } from "./editor.jsx";
import { Options } from "./options.jsx";
import { Proposal } from "./proposal.jsx";
import { change, job, select, start, tell, view } from "./store.js";

async function remove(node) {
  if (!(await change("delete", { node_id: node.id }))) return;
  const run = async () => (await change("restore", { node_id: node.id })) && select(node.id);
  tell(`“${node.path.at(-1).label}” was taken out of the book.`, { label: "Undo", run });
}

function Heading({ node }) {
  return (
    <>
      <div class="crumbs">
        {node.path.slice(0, -1).map((step) => (
          <Button key={step.id} look="link" onClick={() => select(step.id)}>
            {step.label}
          </Button>
        ))}
        <span class="grow" />
        <span>
          {node.written.toLocaleString("en")} of {counted(node.target, "word")}
        </span>
        {node.parent && (
          <Button look="link" onClick={() => remove(node)}>
            Delete
          </Button>
        )}
      </div>
      <Field
        view={node}
        field="title"
        label="Title"
        look="title"
        hint={`Title of this ${node.kind}`}
      />
    </>
  );
}

function Approval({ node }) {
  return (
    <div class="approval">
      <span class="grow">
        The model proposes this {node.kind}. Edit it as you like. {node.warning}
      </span>
      <Button look="primary" onClick={() => change("approve", { node_id: node.id })}>
        Approve
      </Button>
      <Button onClick={() => remove(node)}>Reject</Button>
    </div>
  );
}

function Actions({ node }) {
  const busy = job.value?.running && !job.value.background;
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
          disabled={busy}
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
          continues
            ? "Where is the story going?"
            : "A note of direction for the model, if you have one"
        }
      />
    </form>
  );
}

function Children({ node }) {
  const waiting = node.children.filter((child) => !child.approved);
  return (
    <section class="children">
      {waiting.length > 0 && (
        <div class="approval">
          <span class="grow">{counted(waiting.length, waiting[0].kind)} to review.</span>
          <Button onClick={() => change("approve", { node_id: node.id, below: true })}>
            Approve all
          </Button>
        </div>
      )}
      {node.children.map((child) => (
        <button
          type="button"
          key={child.id}
          class={child.approved ? "card" : "card proposed"}
          onClick={() => select(child.id)}
        >
          <strong>{child.label}</strong>
          <span>{child.summary}</span>
        </button>
      ))}
    </section>
  );
}

function OfferedParts({ parts }) {
  return (
    <details class="options">
      <summary>The chapters fall into {parts.length} groups, which could be parts</summary>
      {parts.map(({ label, summary }) => (
        <p key={label}>
          <strong>{label}.</strong> {summary}
        </p>
      ))}
      <Button onClick={() => change("make_parts")}>Make these the parts</Button>
    </details>
  );
}

// Keeps the newest words in sight, unless the author has scrolled away or is typing.
function Live({ node }) {
  const live = job.value?.live?.node === node.id ? job.value.live : undefined;
  const box = useRef();
  useLayoutEffect(() => {
    const below = box.current?.getBoundingClientRect().bottom - innerHeight;
    const typing = document.activeElement.isContentEditable;
    if (!typing && below > -80 && below < 60) box.current.scrollIntoView({ block: "end" });
  });
  return (
    live && (
      <section class="proposal live" ref={box}>
        <header>
          {live.kind === "prose" ? "The model is writing…" : "The model is planning…"}
        </header>
        <Editor
          text={live.text}
          label="Being written"
          look={live.kind === "prose" ? "story" : "summary"}
          readOnly
        />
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

export function Page() {
  const node = view.value;
  if (!node) return <main class="pane page" />;
  const isBook = node.kind === "book";
  return (
    <main class="pane page scroll" key={node.id} data-node={node.id}>
      <article>
        <Heading node={node} />
        {!node.approved && <Approval node={node} />}
        {isBook && (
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
        <Proposals node={node} kinds={["summary"]} />
        <Options node={node} />
        {node.actions.length > 0 && <Actions node={node} />}
        <Proposals node={node} kinds={["idea", "conflict"]} />
        {"text" in node.fields && (
          <Field
            view={node}
            field="text"
            label="Text"
            look="story"
            hint="Start typing, or let the model write."
          />
        )}
        <Proposals node={node} kinds={["draft"]} />
        <Live node={node} />
        {node.parts.length > 0 && <OfferedParts parts={node.parts} />}
        <Children node={node} />
        {isBook && !node.children.length && !node.fields.premise && (
          <p class="empty">
            Give a premise above, or press “+ scene” on the left and start typing.
          </p>
        )}
      </article>
    </main>
  );
}
