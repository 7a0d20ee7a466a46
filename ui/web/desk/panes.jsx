// The three panes, and the edges by which they are resized.
import { Page } from "./page.jsx";
import { paneWidths } from "./preferences.js";
import { SidePane } from "./side.jsx";
import { outline } from "./store.js";
import { Tree } from "./tree.jsx";

const NARROWEST = 170;
const STEP = 24;

// `sign`: whether the pane grows as its edge goes right (1) or left (-1).
function Edge({ pane, sign }) {
  const now = () => document.querySelector(`.pane.${pane}`).offsetWidth;
  const resize = (width) => {
    paneWidths.value = { ...paneWidths.value, [pane]: Math.max(NARROWEST, Math.round(width)) };
  };
  const drag = ({ currentTarget, pointerId, clientX }) => {
    if (currentTarget.hasPointerCapture(pointerId))
      resize(sign > 0 ? clientX : innerWidth - clientX);
  };
  const press = ({ key }) => {
    const step = { ArrowLeft: -STEP, ArrowRight: STEP }[key];
    if (step) resize(now() + sign * step);
  };
  return (
    <hr
      class="edge"
      tabIndex="0"
      aria-label={`Width of the ${pane} pane`}
      aria-orientation="vertical"
      aria-valuenow={paneWidths.value[pane] ?? NARROWEST}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={drag}
      onKeyDown={press}
    />
  );
}

export function Panes() {
  const widths = Object.entries(paneWidths.value).map(([pane, width]) => [
    `--${pane}`,
    `${width}px`,
  ]);
  return (
    <div class="panes" lang={outline.value.language} style={Object.fromEntries(widths)}>
      <Tree />
      <Edge pane="outline" sign={1} />
      <Page />
      <Edge pane="side" sign={-1} />
      <SidePane />
    </div>
  );
}
