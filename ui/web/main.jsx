// The entry point: Gradio gives each component an element to draw in.
import { render } from "preact";
import { Desk } from "./desk/desk.jsx";
import { Comparing } from "./insights/comparing.jsx";
import { Library } from "./library.jsx";
import { Models } from "./models.jsx";
import { Preview } from "./preview.jsx";
import { Styles } from "./teaching/styles.jsx";
import { applyTheme } from "./theme.jsx";
import "./styles/main.css";

const components = {
  comparing: Comparing,
  desk: Desk,
  library: Library,
  models: Models,
  preview: Preview,
  styles: Styles,
};

export function mount(name, element) {
  const Component = components[name];
  applyTheme();
  element.classList.add("ex3");
  render(<Component />, element);
}
