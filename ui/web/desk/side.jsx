// The right-hand pane and its tabs.
import { Button } from "../controls.jsx";
import { Ask } from "./ask.jsx";
import { AddEntities, Everyone, Here } from "./cast.jsx";
import { Field } from "./editor.jsx";
import { History } from "./history.jsx";
import { sideTab } from "./preferences.js";
import { view } from "./store.js";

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

const TABS = { Here, Cast: Everyone, Notes, History, Ask };

export function SidePane() {
  const Shown = TABS[sideTab.value] ?? Here;
  return (
    <aside class="pane side" aria-label="Entities">
      <div role="tablist">
        {Object.entries(TABS).map(([name, Tab]) => (
          <Button
            key={name}
            role="tab"
            aria-selected={Tab === Shown}
            onClick={() => {
              sideTab.value = name;
            }}
          >
            {name}
          </Button>
        ))}
      </div>
      <div class="scroll">{view.value && <Shown />}</div>
      {[Here, Everyone].includes(Shown) && <AddEntities />}
    </aside>
  );
}
