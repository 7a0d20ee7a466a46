// All that awaits the author, and the way in for an editor's Word file.
import { useRef } from "preact/hooks";
import { upload } from "../api.js";
import { Button, counted, Dialog } from "../controls.jsx";
import { inBook } from "../desk/address.js";
import { may, room, seek, tell, useQuery } from "../desk/store.js";
import { answer, Marks, named } from "./marks.jsx";

function go(node) {
  seek(node === "plot" ? "book" : node);
  if (node === "plot") room.value = "Plot";
}

export function AwaitingDialog({ onClose }) {
  const { groups, unlisted, prose = {} } = useQuery("awaiting") ?? {};
  const picker = useRef();
  const send = async ({ target }) => {
    const told = ([changes, comments]) =>
      `${counted(changes, "suggestion")} and ${counted(comments, "comment")} came in.`;
    tell(await upload(inBook("review"), target.files[0]).then(told, (error) => error.message));
    target.value = "";
  };
  return (
    <Dialog title="Awaiting the author" onClose={onClose} wide>
      <div class="stack">
        <div class="row wrap">
          <Button onClick={() => picker.current.click()}>Bring in an editor's Word file</Button>
          <input type="file" ref={picker} accept=".docx" onChange={send} hidden />
          {Object.entries(may("author") ? prose : {}).map(
            ([by, ids]) =>
              ids.length > 1 && (
                <Button key={by} onClick={() => answer(true, ids)}>
                  Accept all {ids.length} of {named(by)}'s changes to the prose
                </Button>
              ),
          )}
        </div>
        {groups?.length === 0 && (
          <p class="empty">Nothing is waiting. Comments, suggestions and proposals gather here.</p>
        )}
        {groups?.map(({ node, label, marks, others }) => (
          <div class="stack" key={node}>
            <h3>
              <Button look="link" onClick={() => go(node)}>
                {label} <span class="faint">{[...new Set(others)].join(" · ")}</span>
              </Button>
            </h3>
            <Marks marks={marks} />
          </div>
        ))}
        {unlisted > 0 && <p class="faint">{unlisted} more will show as these are answered.</p>}
      </div>
    </Dialog>
  );
}
