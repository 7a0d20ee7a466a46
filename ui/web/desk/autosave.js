// Typed text on its way to the server. Until the server has answered for it, a copy stays in the
// browser's storage, so that neither a closed tab nor a stopped studio can lose it.
import { signal } from "@preact/signals";
import { post } from "../api.js";
import { bookName, inBook } from "./address.js";

const PAUSE_MS = 300;
const RETRY_MS = 2000;
const STASH = `ex3-unsaved/${bookName}/`;

// Both by node and field.
const unsaved = new Map();
const answered = new Map();
let timer;
let sending = Promise.resolve(true);

export const saving = signal({ busy: false, error: "" });

const keyOf = (node, field) => `${node}/${field}`;

function stash(key, entry) {
  try {
    if (entry) localStorage.setItem(STASH + key, JSON.stringify(entry));
    else localStorage.removeItem(STASH + key);
  } catch {
    // The storage is full. The save goes ahead, and leaving the page asks first.
  }
}

function soon(delay) {
  timer ??= setTimeout(flush, delay);
}

// What a field should show: the view's text, unless this tab knows of a later one.
export function shown(view, field) {
  const key = keyOf(view.id, field);
  const last = answered.get(key);
  return (
    unsaved.get(key)?.value ?? (last?.version > view.version ? last.value : view.fields[field])
  );
}

export function typed(node, field, before, value) {
  const key = keyOf(node, field);
  const entry = unsaved.get(key) ?? { node_id: node, field, bases: [before] };
  entry.value = value.toWellFormed();
  unsaved.set(key, entry);
  stash(key, entry);
  saving.value = { ...saving.value, busy: true };
  soon(PAUSE_MS);
}

async function send(key, entry) {
  const body = { ...entry };
  entry.bases = [...new Set([...entry.bases, entry.value])];
  const { version } = await post(inBook("change/save"), body);
  answered.set(key, { version, value: body.value });
  entry.bases = [body.value];
  if (entry.value === body.value) unsaved.delete(key);
  stash(key, unsaved.get(key));
}

async function sendAll() {
  let error = "";
  for (const [key, entry] of [...unsaved]) {
    await send(key, entry).catch((failure) => {
      error = failure.message;
    });
  }
  saving.value = { busy: unsaved.size > 0, error };
  if (unsaved.size) soon(error ? RETRY_MS : PAUSE_MS);
  return !error;
}

// Resolves to whether all that had been typed is now in the book.
export function flush() {
  clearTimeout(timer);
  timer = undefined;
  sending = sending.then(sendAll);
  return sending;
}

export function startSaving() {
  for (const key of Object.keys(localStorage).filter((name) => name.startsWith(STASH))) {
    unsaved.set(key.slice(STASH.length), JSON.parse(localStorage.getItem(key)));
  }
  addEventListener("beforeunload", (event) => {
    const stashed = [...unsaved.keys()].every((key) => localStorage.getItem(STASH + key));
    if (saving.value.error || !stashed) event.preventDefault();
  });
  addEventListener("pagehide", () => {
    for (const entry of unsaved.values()) {
      post(inBook("change/save"), entry, { keepalive: true }).catch(() => {});
    }
  });
  return flush();
}
