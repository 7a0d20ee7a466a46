// The writing desk: the outline, the text and the cast, side by side.
import { useEffect, useRef, useState } from "preact/hooks";
import { BackupsDialog } from "../backups.jsx";
import { Button, Dialog } from "../controls.jsx";
import { Insights } from "../insights/insights.jsx";
import { Models } from "../models.jsx";
import { Plot } from "../plot/plot.jsx";
import { AwaitingDialog } from "../review/awaiting.jsx";
import { SharingDialog } from "../review/sharing.jsx";
import { MovingDialog, ProseDialog, SketchDialog, TrialDialog } from "../review/suggesting.jsx";
import { bookName } from "./address.js";
import { AuthorshipDialog } from "./authorship.jsx";
import { EntityDialog } from "./entity.jsx";
import { ExportDialog } from "./export.jsx";
import { BinDialog, SnapshotsDialog, VersionDialog } from "./history.jsx";
import { JobBar } from "./job-bar.jsx";
import { Panes } from "./panes.jsx";
import { focusMode } from "./preferences.js";
import { PromptDialog } from "./prompt.jsx";
import { SearchDialog } from "./search.jsx";
import { onKeyDown, ShortcutsDialog } from "./shortcuts.jsx";
import { dialog, loadModel, mended, openBook, outline, problem, room, toast } from "./store.js";
import { TopBar } from "./top-bar.jsx";

function ModelsDialog({ onClose }) {
  return (
    <Dialog title="Choose the model that writes" onClose={onClose} wide>
      <Models onChange={loadModel} />
    </Dialog>
  );
}

const dialogs = {
  authorship: AuthorshipDialog,
  awaiting: AwaitingDialog,
  moving: MovingDialog,
  prose: ProseDialog,
  sharing: SharingDialog,
  sketch: SketchDialog,
  trial: TrialDialog,
  backups: (props) => <BackupsDialog {...props} name={bookName} />,
  bin: BinDialog,
  entity: EntityDialog,
  export: ExportDialog,
  models: ModelsDialog,
  prompt: PromptDialog,
  search: SearchDialog,
  shortcuts: ShortcutsDialog,
  snapshots: SnapshotsDialog,
  version: VersionDialog,
};

function OpenDialog() {
  const shown = dialog.value;
  const Open = dialogs[shown?.name];
  // A dialog says that it has closed a moment late, when the next may be open.
  const close = () => {
    if (dialog.value === shown) dialog.value = undefined;
  };
  return Open && <Open {...shown} key={shown} onClose={close} />;
}

function Toast() {
  const shown = toast.value;
  const element = useRef();
  const close = () => {
    toast.value = undefined;
  };
  useEffect(() => {
    if (!shown) return;
    element.current.showPopover(); // In the top layer, or a dialog would cover it.
    const timer = setTimeout(close, 10000);
    return () => clearTimeout(timer);
  }, [shown]);
  const act = () => {
    close();
    shown.action.run();
  };
  return (
    shown && (
      <div class="toast" role="alert" popover="manual" ref={element} key={shown}>
        <span>{shown.text}</span>
        {shown.action && <Button onClick={act}>{shown.action.label}</Button>}
      </div>
    )
  );
}

function Mended() {
  const [read, setRead] = useState("");
  const text = mended.value.startsWith(read) ? mended.value.slice(read.length) : mended.value;
  return (
    text && (
      <p class="banner" role="alert">
        {text} <Button onClick={() => setRead(mended.value)}>OK</Button>
      </p>
    )
  );
}

const rooms = { Write: Panes, Plot, Insights };

export function Desk() {
  const Room = rooms[room.value];
  useEffect(openBook, []);
  useEffect(() => addEventListener("keydown", onKeyDown), []);
  return (
    <div class={focusMode.value ? "desk focus" : "desk"}>
      <TopBar />
      {problem.value && (
        <p class="problem banner" role="alert">
          {problem.value}
        </p>
      )}
      <Mended />
      {outline.value && <Room />}
      {outline.value && <JobBar />}
      <OpenDialog />
      <Toast />
    </div>
  );
}
