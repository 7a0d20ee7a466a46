// The books on this machine.
import { useEffect, useState } from "preact/hooks";
import { get, post } from "./api.js";
import { BackupsDialog } from "./backups.jsx";
import { Button, counted, Problem } from "./controls.jsx";
import { ThemeSwitch } from "./theme.jsx";

function Spine({ book, twin, onQueue, onBackups }) {
  return (
    <div class="spine">
      <h3>
        <a href={`/desk?${new URLSearchParams({ book: book.name })}`}>{book.title || book.name}</a>
      </h3>
      <p class={book.problem && "problem"}>{book.problem || book.about}</p>
      <span class="faint">
        {counted(book.words, "word")} · {counted(book.chapters, "chapter")} ·{" "}
        {new Date(book.changed * 1000).toLocaleDateString(undefined, { dateStyle: "medium" })}
      </span>
      {twin && <span class="faint">In the folder “{book.name}”</span>}
      {book.problem && onBackups && <Button onClick={onBackups}>Restore a backup</Button>}
      {book.reading && <span class="faint">{book.reading}</span>}
      {book.unread > 0 && (
        <label class="tick">
          <input
            type="checkbox"
            checked={book.queued}
            onChange={(event) => onQueue(event.target.checked)}
          />
          Queue it for the model to read
        </label>
      )}
    </div>
  );
}

export function Library() {
  const [books, setBooks] = useState();
  const [problem, setProblem] = useState("");
  const [me, setMe] = useState();
  const [restoring, setRestoring] = useState();
  useEffect(() => void get("me").then(setMe), []);
  const load = () => get("library").then(setBooks, (error) => setProblem(error.message));
  useEffect(() => {
    if (books && !books.some((book) => book.queued || book.reading)) return;
    const timer = setTimeout(load, books ? 3000 : 0);
    return () => clearTimeout(timer);
  }, [books]);
  const queue = (name, wanted) =>
    post("library/queue", { name, wanted })
      .then(
        () => setProblem(""),
        (error) => setProblem(error.message),
      )
      .then(load);
  return (
    <div class="library">
      <header>
        <h1>Ex3 Studio</h1>
        <span class="faint">Your novel, written with a model on this machine.</span>
        {me?.name && (
          <Button look="quiet" onClick={() => post("sign-out").then(() => location.reload())}>
            Sign out {me.name}
          </Button>
        )}
        <ThemeSwitch />
      </header>
      {books?.length === 0 && me?.owner && (
        <p class="empty">No books yet. Start one from a premise below, or bring your manuscript.</p>
      )}
      <Problem text={problem} />
      <nav aria-label="Your books">
        {books?.map((book) => (
          <Spine
            key={book.name}
            book={book}
            twin={books.some((other) => other !== book && other.title === book.title)}
            onQueue={(wanted) => queue(book.name, wanted)}
            onBackups={me?.owner && (() => setRestoring(book.name))}
          />
        ))}
      </nav>
      {restoring && <BackupsDialog name={restoring} onClose={() => setRestoring()} />}
    </div>
  );
}
