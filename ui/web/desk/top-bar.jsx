// The book's name, whether it is saved, and what applies to all of it.
import { useEffect } from "preact/hooks";
import { Button, counted, Menu, Tabs } from "../controls.jsx";
import { ThemeSwitch } from "../theme.jsx";
import { saving } from "./autosave.js";
import { focusMode, smartQuotes, toggle } from "./preferences.js";
import { model, open, outline, room } from "./store.js";

function Saved() {
  const { busy, error } = saving.value;
  return (
    <span id="saved" role="status" class={error ? "problem" : "faint"}>
      {error ? `Not saved. ${error}` : busy ? "Saving…" : "Saved"}
    </span>
  );
}

export function TopBar() {
  const book = outline.value?.rows[0];
  const today = outline.value?.today;
  useEffect(() => {
    if (book) document.title = `${book.label} · Ex3 Studio`;
  }, [book?.label]);
  return (
    <header class="top">
      <a href="/">‹ Library</a>
      {book && (
        <>
          <strong>{book.label}</strong>
          <span class="faint">{counted(book.words, "word")}</span>
          <span class="faint" id="today">
            {today > 0 && "+"}
            {today.toLocaleString("en")} today
          </span>
          <Saved />
          <span class="grow" />
          <Tabs
            names={["Write", "Plot", "Insights"]}
            shown={room.value}
            onShow={(name) => {
              room.value = name;
            }}
          />
          <span class="grow" />
          <Button look="quiet" onClick={() => open("models")} title="The model that writes">
            {model.value ?? "Choose a model"}
          </Button>
          <Button look="quiet" onClick={() => open("search")}>
            Find
          </Button>
          <Button look="quiet" aria-pressed={focusMode.value} onClick={() => toggle(focusMode)}>
            Focus
          </Button>
          <Menu
            label="Book"
            commands={{
              Snapshots: () => open("snapshots"),
              "The bin": () => open("bin"),
              "Who wrote what": () => open("authorship"),
              [smartQuotes.value ? "Type straight quotes" : "Type curly quotes"]: () =>
                toggle(smartQuotes),
              "Keyboard shortcuts": () => open("shortcuts"),
            }}
          />
          <Button look="quiet" onClick={() => open("export")}>
            Export
          </Button>
          <ThemeSwitch />
        </>
      )}
    </header>
  );
}
