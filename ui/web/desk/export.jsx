// Sends the book out.
import { useState } from "preact/hooks";
import { download } from "../api.js";
import { Dialog, Select, withFields } from "../controls.jsx";
import { inBook } from "./address.js";
import { flush } from "./autosave.js";
import { tell } from "./store.js";

const WHAT = {
  manuscript: "The manuscript",
  bible: "A story bible: the outline and the cast",
  lorebook: "A lorebook, for SillyTavern",
};
const FORMATS = {
  ".docx": "Word, in standard manuscript format",
  ".epub": "EPUB",
  ".md": "Markdown",
  ".txt": "Plain text",
  ".fountain": "Fountain, for a screenplay",
};

export function ExportDialog({ onClose }) {
  const [what, setWhat] = useState("manuscript");
  const [format, setFormat] = useState(".docx");
  const save = async ({ chapters = "", comments }) => {
    await flush();
    const query = {
      extension: what === "lorebook" ? ".json" : format,
      chapters,
      comments: !!comments,
      bible: what === "bible",
    };
    download(inBook("export"), query).then(onClose, (error) => tell(error.message));
  };
  return (
    <Dialog title="Export" onClose={onClose}>
      <form class="stack" onSubmit={withFields(save)}>
        <Select label="What" options={WHAT} value={what} onPick={setWhat} />
        {what !== "lorebook" && (
          <Select label="Format" options={FORMATS} value={format} onPick={setFormat} />
        )}
        {what === "manuscript" && (
          <label>
            <span>Chapters</span>
            <input name="chapters" placeholder="All of them; or, say, 1-3, 7" />
          </label>
        )}
        {what === "manuscript" && format === ".docx" && (
          <label class="tick">
            <input type="checkbox" name="comments" />
            With the open comments, for an editor
          </label>
        )}
        <button type="submit" class="primary">
          Save the file
        </button>
      </form>
    </Dialog>
  );
}
