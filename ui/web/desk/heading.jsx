// The top of a node's page: where it is, its title, its menu, and what wants attention.
import { Button, counted, Menu } from "../controls.jsx";
import { mergeNext, remove, startChapter, toggleCut, toggleLock } from "./arranging.js";
import { Borrowed } from "./borrowed.jsx";
import { Field } from "./editor.jsx";
import { splitAtCaret } from "./scene-text.jsx";
import { change, may, modelIsBusy, open, select, start } from "./store.js";

function commands(node) {
  const isScene = node.kind === "scene";
  return {
    "Show what the model sees": node.kind !== "matter" && (() => open("prompt", { node: node.id })),
    "Split at the caret": isScene && splitAtCaret,
    "Start a new chapter here": isScene && (() => startChapter(node)),
    "Merge with the next": node.parent && (() => mergeNext(node)),
    [node.cut ? "Put back in the story" : "Cut from the story"]:
      (isScene || node.cut) && (() => toggleCut(node)),
    [node.locked ? "Unlock" : "Lock"]: () => toggleLock(node),
    Delete: node.parent && (() => remove(node)),
  };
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

function Stale({ node }) {
  return (
    <section class="approval stale" aria-label="May be out of date">
      <ul class="grow">
        {node.stale.map((reason) => (
          <li key={reason}>{reason}</li>
        ))}
      </ul>
      <Button
        disabled={modelIsBusy.value}
        onClick={() => start({ action: node.refresh, node: node.id })}
      >
        Refresh
      </Button>
      <Button onClick={() => change("dismiss", { node_id: node.id })}>Dismiss</Button>
    </section>
  );
}

export function Reliants({ node }) {
  const { reliants } = node;
  return (
    <details class="options">
      <summary>
        {reliants.length === 1 ? "1 other place relies" : `${reliants.length} other places rely`} on
        this
      </summary>
      <div class="links">
        {reliants.map(({ id, label }) => (
          <Button key={id} look="link" onClick={() => select(id)}>
            {label}
          </Button>
        ))}
      </div>
      {node.children.length > 0 && (
        <Button onClick={() => change("dismiss", { node_id: node.id, below: true })}>
          Dismiss every mark under it
        </Button>
      )}
    </details>
  );
}

export function Heading({ node }) {
  const length =
    node.words || !node.written
      ? `${node.written.toLocaleString("en")} of ${counted(node.target, "word")}`
      : counted(node.written, "word");
  return (
    <>
      <div class="crumbs">
        {node.path.slice(0, -1).map((step) => (
          <Button key={step.id} look="link" onClick={() => select(step.id)}>
            {step.label}
          </Button>
        ))}
        <span class="grow" />
        {node.locked && <span class="badge">Locked</span>}
        {node.cut && <span class="badge">Cut: no model or export sees it</span>}
        {node.kind !== "matter" && <span>{length}</span>}
        {may("author") && <Menu label="More" commands={commands(node)} />}
      </div>
      <Field
        view={node}
        field="title"
        label="Title"
        look="title"
        hint={node.kind === "book" ? "Title" : node.label}
      />
      {may("author") && !node.approved && <Approval node={node} />}
      <Borrowed
        found={node.borrowed}
        onDismiss={() => change("keep_borrowed", { node_id: node.id })}
      />
      {may("author") && node.stale.length > 0 && <Stale node={node} />}
    </>
  );
}
