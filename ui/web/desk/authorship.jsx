// How much of each chapter a person wrote, and how much a model.
import { Dialog } from "../controls.jsx";
import { showAuthorship, toggle } from "./preferences.js";
import { useQuery } from "./store.js";

function Row({ label, person, model }) {
  return (
    <tr>
      <th scope="row">{label}</th>
      <td>{person.toLocaleString("en")}</td>
      <td>{model.toLocaleString("en")}</td>
      <td>{person + model > 0 && `${Math.round((100 * model) / (person + model))}%`}</td>
    </tr>
  );
}

export function AuthorshipDialog({ onClose }) {
  const { book, chapters } = useQuery("authorship") ?? {};
  return (
    <Dialog title="Who wrote what" onClose={onClose}>
      <label class="tick">
        <input
          type="checkbox"
          checked={showAuthorship.value}
          onChange={() => toggle(showAuthorship)}
        />
        Tint the model's words in the text
      </label>
      <table>
        <thead>
          <tr>
            <th>Words</th>
            <th>A person's</th>
            <th>A model's</th>
            <th>Model's share</th>
          </tr>
        </thead>
        <tbody>
          {book && [book, ...chapters].map((row, index) => <Row key={index} {...row} />)}
        </tbody>
      </table>
    </Dialog>
  );
}
