// The outline.
import { signal, useComputed, useSignalEffect } from "@preact/signals";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Button } from "../controls.jsx";
import * as arrange from "./arranging.js";
import { fetchAhead, may, others, outline, select, selected, view } from "./store.js";

const OPEN_UP_TO_ROWS = 60;
const folds = signal({});

const fold = (id, open) => {
  folds.value = { ...folds.value, [id]: open };
};

// Whatever is selected, from here or from a link, is unfolded into sight.
function unfoldToSelection() {
  const parentOf = new Map(outline.value.rows.map((row) => [row.id, row.parent]));
  for (let id = parentOf.get(selected.value); id; id = parentOf.get(id)) {
    if (!folds.peek()[id]) fold(id, true);
  }
}

// The rows that show, each with its depth and whether it is open.
function visible(rows) {
  const parents = new Set(rows.map((row) => row.parent));
  const depths = new Map([[null, 0]]);
  const shown = [];
  for (const row of rows) {
    if (!depths.has(row.parent)) continue;
    const depth = depths.get(row.parent) + 1;
    const usual = depth === 1 || rows.length <= OPEN_UP_TO_ROWS;
    const open = parents.has(row.id) ? (folds.value[row.id] ?? usual) : undefined;
    if (open) depths.set(row.id, depth);
    const people = Object.keys(others.value).filter((name) => others.value[name] === row.id);
    shown.push({ ...row, depth, open, people });
  }
  return shown;
}

function toggle(row) {
  if (row.open && view.value.path.some((step) => step.id === row.id)) select(row.id);
  fold(row.id, !row.open);
}

function keepFocus() {
  const { activeElement, body } = document;
  const lost = activeElement === body || activeElement.role === "treeitem";
  if (hasFocus && lost)
    document.querySelector("[role=treeitem][aria-selected=true]")?.focus({ preventScroll: true });
}

// The tree takes the focus back when the row that had it is moved or deleted.
let hasFocus = false;

// A long book has hundreds of rows, and a keystroke changes two or three.
const Row = ({ row }) => useMemo(() => <Branch row={row} />, [JSON.stringify(row)]);

function Branch({ row }) {
  const current = useComputed(() => selected.value === row.id).value;
  const element = useRef();
  useEffect(() => {
    if (!current) return;
    element.current.scrollIntoView({ block: "nearest" });
    keepFocus();
  }, [current]);
  const click = (event) => {
    if (event.target.matches(".twist")) return toggle(row);
    if (row.open === false) fold(row.id, true);
    select(row.id);
  };
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the tree takes the keys for all its rows.
    <div
      role="treeitem"
      ref={element}
      class={`branch ${row.kind} is-${row.status} ${row.cut ? "cut" : ""}`}
      style={{ "--depth": row.depth }}
      aria-level={row.depth}
      aria-selected={current}
      aria-expanded={row.open}
      tabIndex={current ? 0 : -1}
      onClick={click}
      onPointerEnter={() => fetchAhead(row.id)}
      {...arrange.draggable(row.id)}
      {...arrange.dropTarget(row.id)}
    >
      <span class="twist" aria-hidden="true" />
      <span class="dot" title={row.status} />
      <span class="label">{row.label}</span>
      {row.people.map((name) => (
        <span key={name} class="badge person" title={`${name} is here`}>
          {name.split(" ")[0]}
        </span>
      ))}
      {row.waiting && <span class="badge">review</span>}
      {row.stale && (
        <span class="badge stale" title="Something that it relied on has changed">
          check
        </span>
      )}
      {row.locked && <span class="badge">locked</span>}
      <span class="count">
        {row.words || row.target ? row.words.toLocaleString("en") : ""}
        {row.target && `/${row.target.toLocaleString("en")}`}
      </span>
    </div>
  );
}

function navigate(rows, event) {
  const at = rows.findIndex((row) => row.id === selected.value);
  const row = rows[at];
  const go = (other) => other && select(other.id);
  const focus = (label) =>
    (
      document.querySelector(`main [aria-label=${label}]`) ??
      document.querySelector("main [aria-label=Summary]")
    ).focus();
  const act = {
    ArrowUp: () => (event.altKey ? arrange.nudge(row, -1) : go(rows[at - 1])),
    ArrowDown: () => (event.altKey ? arrange.nudge(row, 1) : go(rows[at + 1])),
    Home: () => go(rows[0]),
    End: () => go(rows.at(-1)),
    ArrowRight: () => fold(row.id, true),
    ArrowLeft: () => (row.open ? fold(row.id, false) : row.parent && select(row.parent)),
    Enter: () => focus("Text"),
    F2: () => {
      focus("Title");
      document.activeElement.select();
    },
    Delete: () => arrange.remove(row),
    n: () => arrange.add("scene"),
    N: () => arrange.add("chapter"),
    s: () => arrange.startChapter(row),
    m: () => arrange.mergeNext(row),
    l: () => arrange.toggleLock(row),
    x: () => arrange.toggleCut(row),
  }[event.ctrlKey || event.metaKey ? "" : event.key];
  if (!act) return;
  event.preventDefault();
  act();
}

export function Tree() {
  const rows = visible(outline.value.rows);
  // Not after the first paint: by then a key may have brought the focus here, unseen.
  useLayoutEffect(() => {
    for (const kind of ["focusin", "pointerdown"]) {
      addEventListener(kind, (event) => {
        hasFocus = !!event.target.closest?.("[role=tree]");
      });
    }
  }, []);
  useEffect(keepFocus);
  useSignalEffect(unfoldToSelection);
  return (
    <nav class="pane outline" aria-label="Outline">
      <div role="tree" class="scroll" onKeyDown={(event) => navigate(rows, event)}>
        {rows.map((row) => (
          <Row key={row.id} row={row} />
        ))}
      </div>
      <footer>
        {may("author") &&
          ["scene", "chapter", "part"].map((kind) => (
            <Button
              key={kind}
              look="quiet"
              aria-label={`Add ${kind}`}
              onClick={() => arrange.add(kind)}
            >
              + {kind}
            </Button>
          ))}
      </footer>
    </nav>
  );
}
