// A node's earlier versions; the book's snapshots; and the bin.
import { Button, Dialog, when, withFields } from "../controls.jsx";
import { Difference } from "./difference.jsx";
import { change, may, open, select, useQuery, view } from "./store.js";

export function History() {
  const node = view.value.id;
  return (
    <ol class="listing">
      {useQuery(`nodes/${node}/versions`)?.map?.((version) => (
        <li key={version.changeset}>
          <Button look="link" onClick={() => open("version", { node, version })}>
            {version.label}, by {version.who} <span class="faint">{when(version.time)}</span>
          </Button>
        </li>
      ))}
    </ol>
  );
}

export function VersionDialog({ node, version, onClose }) {
  const { changeset } = version;
  const differences = useQuery(`nodes/${node}/versions/${changeset}`);
  const changed = Object.entries(differences ?? {}).filter(([, pieces]) =>
    pieces.some?.(([kind]) => kind !== "same"),
  );
  const restore = async () =>
    (await change("restore_version", { node_id: node, changeset })) && onClose();
  return (
    <Dialog title={`As it was on ${when(version.time)}`} onClose={onClose} wide>
      <div class="stack">
        <div class="row">
          <span class="grow faint">
            {changed.length
              ? "Restoring would make these changes. The present version stays in the history."
              : differences && "This is how it is now."}
          </span>
          <Button look="primary" disabled={!changed.length || !may("author")} onClick={restore}>
            Restore this version
          </Button>
        </div>
        {changed.map(([field, pieces]) => (
          <Difference key={field} pieces={pieces} look={field === "text" ? "story" : ""} />
        ))}
      </div>
    </Dialog>
  );
}

export function SnapshotsDialog({ onClose }) {
  const take = async (fields, form) => (await change("take_snapshot", fields)) && form.reset();
  const restore = async (id) =>
    (await change("restore_snapshot", { snapshot_id: id })) && onClose();
  return (
    <Dialog title="Snapshots of the whole book" onClose={onClose}>
      <form class="row" onSubmit={withFields(take)}>
        <input
          class="grow"
          name="name"
          aria-label="Name of the snapshot"
          placeholder="Such as “First draft”"
          required
          autofocus
        />
        <button type="submit" class="primary">
          Take one
        </button>
      </form>
      <ol class="listing">
        {useQuery("past")?.snapshots?.map(({ id, name, time }) => (
          <li key={id}>
            <span class="grow">
              {name} <span class="faint">{when(time)}</span>
            </span>
            <Button onClick={() => restore(id)}>Go back to it</Button>
          </li>
        ))}
      </ol>
    </Dialog>
  );
}

export function BinDialog({ onClose }) {
  const { nodes = [], entities = [] } = useQuery("past") ?? {};
  const restore = async (id) => (await change("restore", { node_id: id })) && select(id);
  return (
    <Dialog title="The bin" onClose={onClose}>
      {nodes.length + entities.length === 0 && (
        <p class="empty">Nothing is in it. Whatever you delete is kept here for good.</p>
      )}
      <ol class="listing">
        {nodes.map(({ id, kind, title, opening }) => (
          <li key={id}>
            <span class="grow">
              {title || `A ${kind}`} <span class="faint">{opening}</span>
            </span>
            <Button onClick={() => restore(id)}>Restore</Button>
          </li>
        ))}
        {entities.map(({ id, kind, name }) => (
          <li key={id}>
            <span class="grow">
              {name} <span class="faint">{kind}</span>
            </span>
            <Button onClick={() => change("restore_entity", { entity_id: id })}>Restore</Button>
          </li>
        ))}
      </ol>
    </Dialog>
  );
}
