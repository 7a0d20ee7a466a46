// The book's name, whether it is saved, and what applies to all of it.
import { useEffect } from "preact/hooks";
import { post } from "../api.js";
import { Button, counted, Menu, Tabs } from "../controls.jsx";
import { ThemeSwitch } from "../theme.jsx";
import { flush, saving } from "./autosave.js";
import { focusMode, smartQuotes, toggle } from "./preferences.js";
import { may, me, model, open, others, outline, room, seek, server } from "./store.js";

function Saved() {
  const { busy, error } = saving.value;
  return (
    <span id="saved" role="status" class={error ? "problem" : "faint"}>
      {error ? `Not saved. ${error}` : busy ? "Saving…" : "Saved"}
    </span>
  );
}

const ROOMS = { Write: "reader", Plot: "author", Insights: "editor" };
const signOut = async () => (await flush()) && post("sign-out").then(() => location.reload());

function People() {
  return Object.entries(others.value).map(([name, node]) => (
    <Button
      key={name}
      look="badge person"
      title={`Go to where ${name} is`}
      onClick={() => seek(node || "book")}
    >
      {name}
    </Button>
  ));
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
          {may("author") ? <Saved /> : <span class="badge">{me.value.standing}</span>}
          <span class="grow" />
          <Tabs
            names={Object.keys(ROOMS).filter((name) => may(ROOMS[name]))}
            shown={room.value}
            onShow={(name) => {
              room.value = name;
            }}
          />
          <span class="grow" />
          <People />
          {server.value && <span class="badge stale">Text is sent to {server.value}</span>}
          {may("editor") && outline.value.awaiting > 0 && (
            <Button look="quiet" onClick={() => open("awaiting")}>
              {outline.value.awaiting} waiting
            </Button>
          )}
          {may("owner") && (
            <Button look="quiet" onClick={() => open("models")} title="The model that writes">
              {model.value ?? "Choose a model"}
            </Button>
          )}
          <Button look="quiet" onClick={() => open("search")}>
            Find
          </Button>
          <Button look="quiet" aria-pressed={focusMode.value} onClick={() => toggle(focusMode)}>
            Focus
          </Button>
          <Menu
            label="Book"
            commands={{
              "Awaiting the author": may("editor") && (() => open("awaiting")),
              Share: may("owner") && (() => open("sharing")),
              Snapshots: may("author") && (() => open("snapshots")),
              Backups: may("owner") && (() => open("backups")),
              "The bin": may("author") && (() => open("bin")),
              "Who wrote what": may("editor") && (() => open("authorship")),
              [smartQuotes.value ? "Type straight quotes" : "Type curly quotes"]: () =>
                toggle(smartQuotes),
              "Keyboard shortcuts": () => open("shortcuts"),
              [`Sign out ${me.value.name}`]: me.value.name && signOut,
            }}
          />
          {may("editor") && (
            <Button look="quiet" onClick={() => open("export")}>
              Export
            </Button>
          )}
          <ThemeSwitch />
        </>
      )}
    </header>
  );
}
