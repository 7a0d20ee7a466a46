// How the author likes the desk. These are kept in the browser, not in the book.
import { effect, signal } from "@preact/signals";

function remembered(name, usual) {
  const key = `ex3-${name}`;
  const value = signal(JSON.parse(localStorage.getItem(key)) ?? usual);
  effect(() => localStorage.setItem(key, JSON.stringify(value.value)));
  return value;
}

export const pace = remembered("pace", "node");
export const takes = remembered("takes", "1");
export const smartQuotes = remembered("smart-quotes", true);
export const paneWidths = remembered("pane-widths", {});
export const sideTab = remembered("side-tab", "Here");
export const chapterAsText = signal(false);
export const showAuthorship = signal(false);
export const focusMode = signal(false);

export function toggle(preference) {
  preference.value = !preference.value;
}
