// A book's backups. One is restored as a new book, beside the old.
import { useEffect, useState } from "preact/hooks";
import { get, post } from "./api.js";
import { Button, Dialog, Problem, when } from "./controls.jsx";

export function BackupsDialog({ name, onClose }) {
  const [backups, setBackups] = useState();
  const [problem, setProblem] = useState("");
  const [busy, setBusy] = useState(false);
  const refused = (error) => {
    setProblem(error.message);
    setBusy(false);
  };
  useEffect(() => void get("library/backups", { name }).then(setBackups, refused), []);
  const restore = (backup) => {
    setBusy(true);
    post("library/restore", { name, backup }).then(
      (book) => location.assign(`/desk?${new URLSearchParams({ book })}`),
      refused,
    );
  };
  return (
    <Dialog title="Backups" onClose={onClose}>
      <p class="faint">
        {backups?.length === 0
          ? "There are none yet. One is taken when the book is opened."
          : "A backup opens as a new book. This one stays as it is."}
      </p>
      <Problem text={problem} />
      <ol class="listing">
        {backups?.map(({ backup, time }) => (
          <li key={backup}>
            <span class="grow">{when(time)}</span>
            <Button disabled={busy} onClick={() => restore(backup)}>
              Restore
            </Button>
          </li>
        ))}
      </ol>
    </Dialog>
  );
}
