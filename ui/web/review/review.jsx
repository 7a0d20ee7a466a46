// The side tab: the selected node's comments and suggestions, and the ways to add to them.
import { Button, counted, Menu, withFields } from "../controls.jsx";
import { hasSelection, selectedAnchor } from "../desk/scene-text.jsx";
import { change, open, view } from "../desk/store.js";
import { Marks } from "./marks.jsx";
import { suggest } from "./suggesting.jsx";

export function Review() {
  const node = view.value;
  const hasText = "text" in node.fields;
  const onWords = hasText && hasSelection.value;
  const comment = async ({ text }, form) => {
    const anchor = onWords ? selectedAnchor() : null;
    if (await change("comment", { node_id: node.id, text, anchor })) form.reset();
  };
  const resolved = node.marks.filter((mark) => mark.resolved);
  const commands = {
    "Changes to the text": hasText && (() => open("prose", { node })),
    "Another title or summary": () => open("sketch", { node, does: "reword" }),
    "Something to add": () => open("sketch", { node, does: "add" }),
    "Moving it": node.parent && (() => open("moving", { node })),
    "Cutting it": node.parent && (() => suggest(node.id, "cut")),
    "Try it as I would have it": node.kind !== "matter" && (() => open("trial", { node })),
  };
  return (
    <div class="ask stack">
      <form class="stack" key={node.id} onSubmit={withFields(comment)}>
        <textarea
          name="text"
          rows="2"
          aria-label="New comment"
          placeholder={onWords ? "On the selected words" : `On this ${node.kind}; or select words`}
          required
        />
        <div class="row">
          <Button type="submit">Comment</Button>
          <span class="grow" />
          <Menu label="Suggest" commands={commands} />
        </div>
      </form>
      <Marks marks={node.marks.filter((mark) => !mark.resolved)} />
      {resolved.length > 0 && (
        <details class="options">
          <summary>{counted(resolved.length, "resolved comment")}</summary>
          <Marks marks={resolved} />
        </details>
      )}
    </div>
  );
}
