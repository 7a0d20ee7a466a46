// What is under a node: as cards with their summaries, or a chapter as one running text.
import { Button, counted } from "../controls.jsx";
import { draggable, dropTarget } from "./arranging.js";
import { Field } from "./editor.jsx";
import { chapterAsText } from "./preferences.js";
import { change, may, select, useQuery } from "./store.js";

function Card({ child }) {
  return (
    <li class={`card is-${child.status}`} {...dropTarget(child.id, true)}>
      <header {...draggable(child.id)}>
        <Button look="link" onClick={() => select(child.id)}>
          {child.label}
        </Button>
        <span class="faint">
          {child.written > 0 ? counted(child.written, "word") : child.status}
        </span>
      </header>
      <Field
        view={child}
        field="summary"
        label={`Summary of ${child.label}`}
        look="summary"
        hint="What happens?"
      />
    </li>
  );
}

function RunningText({ node }) {
  return useQuery(`nodes/${node.id}/scenes`)?.map?.((scene, index) => (
    <div key={scene.id} class="running">
      {index > 0 && <hr />}
      <Field
        view={scene}
        field="text"
        label={`Text of ${scene.label}`}
        look="story"
        hint={`${scene.label} is still to write.`}
      />
    </div>
  ));
}

function OfferedParts({ parts }) {
  return (
    <details class="options">
      <summary>The chapters fall into {parts.length} arcs, which could be parts</summary>
      {parts.map(({ label, summary }) => (
        <p key={label}>
          <strong>{label}.</strong> {summary}
        </p>
      ))}
      <Button onClick={() => change("make_parts", { firsts: parts.map((part) => part.first) })}>
        Make these the parts
      </Button>
    </details>
  );
}

export function Corkboard({ node }) {
  const waiting = node.children.filter((child) => !child.approved);
  const isChapter = node.kind === "chapter";
  return (
    <>
      {may("author") && node.parts.length > 0 && <OfferedParts parts={node.parts} />}
      {may("author") && waiting.length > 0 && (
        <div class="approval">
          <span class="grow">{counted(waiting.length, waiting[0].kind)} to review.</span>
          <Button onClick={() => change("approve", { node_id: node.id, below: true })}>
            Approve all
          </Button>
        </div>
      )}
      {isChapter && (
        <div role="tablist">
          {["Corkboard", "As one text"].map((name, asText) => (
            <Button
              key={name}
              role="tab"
              aria-selected={chapterAsText.value === !!asText}
              onClick={() => {
                chapterAsText.value = !!asText;
              }}
            >
              {name}
            </Button>
          ))}
        </div>
      )}
      {isChapter && chapterAsText.value ? (
        <RunningText node={node} />
      ) : (
        <ol class="corkboard">
          {node.children
            .filter((child) => child.kind !== "matter")
            .map((child) => (
              <Card key={child.id} child={child} />
            ))}
        </ol>
      )}
    </>
  );
}
