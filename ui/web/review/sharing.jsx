// The owner's list of who may open this book.
import { useEffect, useState } from "preact/hooks";
import { get, post } from "../api.js";
import { Button, Dialog, Problem, Select, withFields } from "../controls.jsx";
import { bookName } from "../desk/address.js";
import { flush } from "../desk/autosave.js";
import { me } from "../desk/store.js";

const ROLES = {
  editor: "Editor: comments and suggests",
  author: "Author: changes anything",
  reader: "Reader: only reads",
};

function Owner({ attempt }) {
  const save = async (fields) => {
    await flush();
    await post("people/owner", fields);
    location.reload();
  };
  return (
    <form class="stack" onSubmit={withFields(attempt(save))}>
      <p>Sharing needs sign-in, for you too. Choose the name and the password that you will use.</p>
      <label>
        <span>Your name</span>
        <input name="name" autocomplete="username" required />
      </label>
      <label>
        <span>Password</span>
        <input name="password" type="password" minLength="8" autocomplete="new-password" required />
      </label>
      <Button type="submit" look="primary">
        Turn sign-in on
      </Button>
    </form>
  );
}

function Guests({ attempt }) {
  const [guests, setGuests] = useState([]);
  const [role, setRole] = useState("editor");
  const [link, setLink] = useState();
  const load = () => get("people", { book: bookName }).then(setGuests);
  useEffect(() => void load(), []);
  const invite = async ({ name }, form) => {
    const token = await post("people/invite", { name, role, book: bookName });
    setLink(token && { name, address: `${location.origin}/join#${token}` });
    form.reset();
    await load();
  };
  const revoke = (name) => post("people/revoke", { name, book: bookName }).then(load);
  return (
    <div class="stack">
      <form class="row" onSubmit={withFields(attempt(invite))}>
        <label class="grow">
          <span>Name</span>
          <input name="name" required />
        </label>
        <Select label="As" options={ROLES} value={role} onPick={setRole} />
        <Button type="submit" look="primary">
          Invite
        </Button>
      </form>
      {link && (
        <label>
          <span>
            Send {link.name} this link, which works once, for a week. From another machine it needs
            this one's address, and a studio started with --host.
          </span>
          <input
            readOnly
            aria-label="Invitation"
            value={link.address}
            onFocus={(e) => e.target.select()}
          />
        </label>
      )}
      <ol class="listing">
        {guests.map(({ name, role, joined }) => (
          <li key={name}>
            <span class="grow">
              {name} <span class="faint">{joined ? role : `invited as ${role}`}</span>
            </span>
            <Button onClick={() => attempt(revoke)(name)}>Revoke</Button>
          </li>
        ))}
      </ol>
    </div>
  );
}

export function SharingDialog({ onClose }) {
  const [problem, setProblem] = useState("");
  const attempt =
    (act) =>
    (...given) =>
      act(...given).then(
        () => setProblem(""),
        (error) => setProblem(error.message),
      );
  const Form = me.value.name ? Guests : Owner;
  return (
    <Dialog title="Share this book" onClose={onClose} wide={!!me.value.name}>
      <Form attempt={attempt} />
      <Problem text={problem} />
    </Dialog>
  );
}
