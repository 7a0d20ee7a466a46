// Words that wait for the author's yes or no. They can be edited first.
import { Button } from "../controls.jsx";
import { shown } from "./autosave.js";
import { Borrowed } from "./borrowed.jsx";
import { Difference } from "./difference.jsx";
import { Field } from "./editor.jsx";
import { change, may, select } from "./store.js";

const HEADINGS = {
  draft: "The model's draft",
  summary: "Proposed summary",
  abstract: "A summary of what the text now says",
  idea: "What could happen next",
  conflict: "You typed this while the same words were being changed elsewhere",
};

export function Proposal({ node, proposal }) {
  const accept = async (replacing) => {
    const accepted = await change("accept", { proposal_id: proposal.id, replacing });
    if (accepted && accepted.result !== node.id) select(accepted.result);
  };
  const isProse = proposal.field === "text" && ["draft", "conflict"].includes(proposal.kind);
  const alternative = (isProse || proposal.kind === "conflict") && proposal.old.trim();
  return (
    <section class={`proposal ${proposal.kind}`} aria-label={HEADINGS[proposal.kind]}>
      <header>
        <span class="grow">
          {proposal.by
            ? `From ${proposal.by}, while the same words were changed elsewhere`
            : HEADINGS[proposal.kind]}
          {proposal.partial && ", unfinished"}
        </span>
        {may("author") && (
          <>
            {alternative && (
              <Button onClick={() => accept(shown(node, proposal.field))}>Replace the text</Button>
            )}
            <Button look="primary" onClick={() => accept(null)}>
              {alternative ? "Add at the end" : "Accept"}
            </Button>
            <Button onClick={() => change("reject", { proposal_id: proposal.id })}>Reject</Button>
          </>
        )}
      </header>
      {proposal.kind === "conflict" && <Difference pieces={proposal.difference} />}
      <Borrowed found={proposal.borrowed} />
      {proposal.title && <h3>{proposal.title}</h3>}
      <Field
        view={node}
        field={proposal.id}
        label="Proposal"
        look={isProse ? "story" : "summary"}
      />
    </section>
  );
}
