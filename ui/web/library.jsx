// The books on this machine.
import { useEffect, useState } from "preact/hooks";
import { get } from "./api.js";
import { counted } from "./controls.jsx";
import { ThemeSwitch } from "./theme.jsx";

function Spine({ book }) {
  return (
    <a class="spine" href={`/desk?${new URLSearchParams({ book: book.name })}`}>
      <h3>{book.title || book.name}</h3>
      <p class={book.problem && "problem"}>{book.problem || book.about}</p>
      <span class="faint">
        {counted(book.words, "word")} · {counted(book.chapters, "chapter")} ·{" "}
        {new Date(book.changed * 1000).toLocaleDateString(undefined, { dateStyle: "medium" })}
      </span>
    </a>
  );
}

export function Library() {
  const [books, setBooks] = useState();
  useEffect(() => {
    get("library").then(setBooks);
  }, []);
  return (
    <div class="library">
      <header>
        <h1>Ex3 Studio</h1>
        <span class="faint">Your novel, written with a model on this machine.</span>
        <ThemeSwitch />
      </header>
      {books?.length === 0 && (
        <p class="empty">No books yet. Give a premise below, and start one.</p>
      )}
      <nav aria-label="Your books">
        {books?.map((book) => (
          <Spine key={book.name} book={book} />
        ))}
      </nav>
    </div>
  );
}
