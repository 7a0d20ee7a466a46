// What the desk knows of its book, kept level with the server.
import { batch, computed, effect, signal, untracked } from "@preact/signals";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { follow, get, post } from "../api.js";
import { inBook } from "./address.js";
import { flush, saving, startSaving } from "./autosave.js";

export const outline = signal();
export const selected = signal(decodeURIComponent(location.hash.slice(1)) || "book");
export const room = signal("Write");
export const view = signal();
export const version = signal();
export const job = signal();
export const trial = signal();
export const me = signal({ name: "", standing: "reader" });
// Where each of the other people is.
export const others = signal({});
export const survey = signal();
export const problem = signal("");
// What was amiss in the book's folder, and has been put right.
export const mended = signal("");
// The last job that this tab started, to try again.
export const asked = signal();
export const model = signal();
// The host that text is sent to, if the model is not on this machine.
export const server = signal("");
export const dialog = signal();
export const toast = signal();
export const answer = signal();
// Words to show in a scene, once it is on the page.
export const sought = signal();
export const modelIsBusy = computed(() => !!job.value?.running && !job.value.background);

// The job that this tab started, for as long as the page should go where that job goes.
let following;

const STANDINGS = ["reader", "editor", "author", "owner"];
// Only for what to show. The server decides what is allowed.
export const may = (standing) =>
  STANDINGS.indexOf(me.value.standing) >= STANDINGS.indexOf(standing);

export function open(name, details) {
  dialog.value = { name, ...details };
}

export function tell(text, action) {
  toast.value = { text, action };
}

// Runs one load at a time, and once more if asked meanwhile.
function latest(load) {
  let running;
  let again = false;
  return () => {
    again = true;
    running ??= (async () => {
      while (again) {
        again = false;
        await load();
      }
      running = undefined;
    })();
    return running;
  };
}

async function loadNode() {
  const id = selected.value;
  const loaded = await get(inBook(`nodes/${id}`)).catch(() => null);
  const older = view.value?.id === id && view.value.version > loaded?.version;
  if (loaded && id === selected.value && !older) view.value = loaded;
}

const reload = latest(async () => {
  try {
    const id = selected.value;
    [outline.value] = await Promise.all([get(inBook("outline")), loadNode()]);
    if (id === selected.value && !outline.value.rows.some((row) => row.id === id)) {
      await show(view.value?.id === selected.value ? view.value.parent : "book");
    }
  } catch (error) {
    problem.value = error.message;
  }
});

function show(id) {
  selected.value = id;
  history.replaceState(null, "", `${location.pathname}${location.search}#${id}`);
  if (fetchedAhead?.id !== id || fetchedAhead.version !== version.value) return loadNode();
  view.value = fetchedAhead;
}

// The pointer reaches a row some time before the click does.
let fetchedAhead;
let pointedAt;
const fetchPointedAt = latest(async () => {
  fetchedAhead = await get(inBook(`nodes/${pointedAt}`), { ahead: true }).catch(() => undefined);
});

export function fetchAhead(id) {
  pointedAt = id;
  fetchPointedAt();
}

export function stay() {
  following = undefined;
}

export function select(id) {
  stay();
  return show(id);
}

export function seek(node, words, start) {
  dialog.value = undefined;
  room.value = "Write";
  sought.value = words ? { node, words, start } : undefined;
  select(node);
}

// Sends a request once all typing is saved. Resolves to undefined if it was refused.
export async function request(path, body) {
  try {
    if (!(await flush())) throw new Error(saving.value.error);
    return await post(inBook(path), body);
  } catch (error) {
    tell(error.message);
  }
}

// Resolves to `{ result }` once the page shows the change.
export async function change(operation, parameters) {
  const done = await request(`change/${operation}`, parameters);
  fetchedAhead = undefined;
  if (done) await reload();
  return done;
}

export async function start(task) {
  if (may("owner") && !model.value && task.action !== "check") {
    open("models");
    return;
  }
  const id = await request("start", task);
  if (id) asked.value = { id, task };
  following = id && { id, review: ["advance", "continue"].includes(task.action) };
  followJob();
}

export const stop = () => post(inBook("stop"));

export async function loadModel() {
  model.value = (await get("models")).find((offer) => offer.chosen && offer.ready)?.label;
}

// The answer to a query about the book, asked again whenever the book changes.
export function useQuery(path, query) {
  const [loaded, setLoaded] = useState();
  const wanted = useRef();
  wanted.current = path && { path, address: `${path}?${new URLSearchParams(query)}` };
  const load = useMemo(
    () =>
      latest(async () => {
        const { path, address } = wanted.current || {};
        if (path)
          setLoaded({
            path,
            value: await get(inBook(address)).catch((error) => ({ error: error.message })),
          });
      }),
    [],
  );
  useEffect(() => void load(), [wanted.current?.address, version.value]);
  return path && loaded?.path === path ? loaded.value : undefined;
}

async function followJob() {
  const { id, running, live } = job.value ?? {};
  if (!following || following.id !== id) return;
  if (live && live.node !== selected.value) show(live.node);
  if (running) return;
  const { review } = following;
  stay();
  await reload();
  if (review && outline.value.next?.review) show(outline.value.next.node);
}

function heard(now) {
  if (!now) {
    version.value = undefined;
    reload(); // Which finds out why.
    return;
  }
  const changed = now.version !== version.value;
  batch(() => {
    version.value = now.version;
    problem.value = now.problem;
    mended.value = now.mended;
    server.value = now.server;
    job.value = now.job;
    survey.value = now.survey;
    for (const [name, held] of Object.entries({ answer, trial, me, others })) {
      if (JSON.stringify(now[name]) !== JSON.stringify(held.value)) held.value = now[name];
    }
  });
  if (changed) reload();
  followJob();
}

let reported;

export function openBook() {
  effect(() => void (may("author") && untracked(startSaving)));
  effect(() => void (may("owner") && loadModel()));
  effect(() => {
    const here = version.value !== undefined && { node: selected.value };
    if (here && here.node !== reported) post(inBook("presence"), here).catch(() => {});
    reported = here?.node;
  });
  return follow(inBook("events"), heard);
}
