// What can be done to a node of the outline, from its menu, from the keyboard or by dragging.
import { suggest } from "../review/suggesting.jsx";
import { change, may, select, selected, tell } from "./store.js";

async function selecting(operation, parameters) {
  const done = await change(operation, parameters);
  if (done) await select(done.result);
}

export const add = (kind) => selecting("add", { near_id: selected.value, kind });
export const startChapter = ({ id }) => selecting("split", { node_id: id, at: 0 });
export const nudge = ({ id }, step) => change("nudge", { node_id: id, step });
export const mergeNext = ({ id }) => change("merge_next", { node_id: id });
export const toggleCut = ({ id, cut }) => change("set_cut", { node_id: id, cut: !cut });
export const toggleLock = ({ id, locked }) =>
  change("set_options", { node_id: id, options: { locked: !locked } });

export async function remove({ id, label }) {
  if (!(await change("delete", { node_id: id }))) return;
  const run = async () => (await change("restore", { node_id: id })) && select(id);
  tell(`“${label}” is in the bin.`, { label: "Undo", run });
}

const DRAGGED = "application/x-ex3-node";

export const draggable = (id) => ({
  draggable: true,
  onDragStart: (event) => event.dataTransfer.setData(DRAGGED, id),
});

// `across`: the targets stand side by side, not one under another.
export function dropTarget(id, across = false) {
  const sideOf = ({ currentTarget, clientX, clientY }) => {
    const box = currentTarget.getBoundingClientRect();
    const share = across ? (clientX - box.left) / box.width : (clientY - box.top) / box.height;
    return share < 0.5 ? "before" : "after";
  };
  const leave = (event) => delete event.currentTarget.dataset.drop;
  return {
    onDragLeave: leave,
    onDragOver(event) {
      if (!event.dataTransfer.types.includes(DRAGGED)) return;
      event.preventDefault();
      event.currentTarget.dataset.drop = sideOf(event);
    },
    onDrop(event) {
      const node_id = event.dataTransfer.getData(DRAGGED);
      if (!node_id) return;
      event.preventDefault();
      leave(event);
      const where = { target_id: id, side: sideOf(event) };
      if (may("author")) change("move", { node_id, ...where });
      else suggest(node_id, "move", where);
    },
  };
}
