// A node's length and voice; for the book, its settings too.
import { Select } from "../controls.jsx";
import { Field } from "./editor.jsx";
import { LearntStyle } from "./learnt-style.jsx";
import { change, may } from "./store.js";

const POINTS_OF_VIEW = {
  third: "Third person",
  first: "First person",
  second: "Second person",
  omniscient: "All-knowing",
};
const TENSES = { past: "Past", present: "Present" };

export function Options({ node }) {
  const isBook = node.kind === "book";
  const values = isBook ? { ...node, ...node.settings } : node;
  const set = (name) => (value) =>
    change("set_options", { node_id: node.id, options: { [name]: value === "" ? null : value } });
  const number = (name, label, hint, step = 1) => (
    <label>
      <span>{label}</span>
      <input
        type="number"
        step={step}
        key={values[name]}
        defaultValue={values[name] ?? ""}
        placeholder={hint}
        onChange={(event) => set(name)(event.target.value)}
      />
    </label>
  );
  const pick = (name, label, options) => (
    <Select
      label={label}
      options={isBook ? options : { "": "As the book", ...options }}
      value={values[name]}
      onPick={set(name)}
    />
  );
  const tick = (name, label) => (
    <label class="tick">
      <input
        type="checkbox"
        checked={values[name]}
        onChange={(event) => set(name)(event.target.checked)}
      />
      {label}
    </label>
  );
  return (
    <details class="options">
      <summary>Length and voice</summary>
      <div class="fields">
        {number("words", "Words", node.target)}
        {(isBook || node.kind === "part") && number("chapters", "Chapters", "To suit")}
        {isBook && number("scenes_per_chapter", "Scenes in a chapter", "To suit")}
        {(isBook || node.kind === "scene") &&
          pick("point_of_view", "Point of view", POINTS_OF_VIEW)}
        {(isBook || node.kind === "scene") && pick("tense", "Tense", TENSES)}
        {isBook && pick("language", "Language", { en: "English", zh: "Chinese" })}
        {isBook && pick("form", "Form", { prose: "Prose", screenplay: "Screenplay" })}
        {isBook && may("owner") && (
          <LearntStyle settings={node.settings} onStrength={set("adapter_strength")} />
        )}
        {node.kind === "scene" &&
          number("story_time", "A flashback to scene no.", "In order", "any")}
        {!isBook && tick("ending", "Ends the story")}
      </div>
      {isBook &&
        Object.entries({
          genre: "Genre",
          style: "Style notes",
          sample: "A sample of your prose",
          banned: "Phrases to ban, with commas between",
          author: "Author",
        }).map(([field, label]) => (
          <Field key={field} view={node} field={field} label={label} look="summary labelled" />
        ))}
    </details>
  );
}
