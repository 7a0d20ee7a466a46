// The right-hand pane and its tabs.
import { Tabs } from "../controls.jsx";
import { Review } from "../review/review.jsx";
import { Ask } from "./ask.jsx";
import { AddEntities, Everyone, Here } from "./cast.jsx";
import { Continuity } from "./continuity.jsx";
import { Field } from "./editor.jsx";
import { History } from "./history.jsx";
import { sideTab } from "./preferences.js";
import { may, view } from "./store.js";

function Notes() {
  const node = view.value;
  return (
    <Field
      view={node}
      field="notes"
      label="Notes"
      look="summary notes"
      hint={`Your notes on “${node.label}”. No model and no export sees them.`}
    />
  );
}

const TABS = { Here, Cast: Everyone, Review, Notes, History, Ask, Check: Continuity };
const NEEDS = {
  Review: "editor",
  Notes: "author",
  History: "editor",
  Ask: "editor",
  Check: "author",
};

export function SidePane() {
  const names = Object.keys(TABS).filter((name) => may(NEEDS[name] ?? "reader"));
  const shown = names.includes(sideTab.value) ? sideTab.value : "Here";
  const Shown = TABS[shown];
  return (
    <aside class="pane side" aria-label="Entities">
      <Tabs
        names={names}
        shown={shown}
        onShow={(name) => {
          sideTab.value = name;
        }}
      />
      <div class="scroll">{view.value && <Shown />}</div>
      {may("author") && [Here, Everyone].includes(Shown) && <AddEntities />}
    </aside>
  );
}
