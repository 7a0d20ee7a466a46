// A thread of comments, or a suggestion, with what can be done about it.
import { Button, when, withFields } from "../controls.jsx";
import { Difference } from "../desk/difference.jsx";
import { change, may, me, seek, tell } from "../desk/store.js";

const DOES = {
  prose: () => "suggests",
  reword: () => "would reword this",
  move: () => "would move this",
  cut: () => "would cut this",
  add: (kind) => `would add a ${kind}`,
};
export const named = (name) => name || "The author";

export async function answer(accept, amendment_ids) {
  const done = await change(accept ? "accept_amendments" : "reject_amendments", { amendment_ids });
  const run = () => change("undo", { changeset: done.result });
  if (done) tell(accept ? "Accepted." : "Rejected.", { label: "Undo", run });
}

const show = (mark) => seek(mark.node, mark.place && mark.words, mark.place?.[0]);

function Amendment({ mark }) {
  return (
    <section class="mark stack" aria-label="Suggestion">
      <Button look="link" onClick={() => show(mark)}>
        <strong>{named(mark.by)}</strong> {DOES[mark.does](mark.kind)}
        <Difference pieces={mark.pieces} />
      </Button>
      {mark.adrift && <p class="faint">The words that this was for have changed since.</p>}
      <div class="row">
        {may("author") && (
          <>
            <Button look="primary" disabled={mark.adrift} onClick={() => answer(true, [mark.id])}>
              Accept
            </Button>
            <Button onClick={() => answer(false, [mark.id])}>Reject</Button>
          </>
        )}
        {!may("author") && mark.by === me.value.name && (
          <Button onClick={() => change("withdraw", { amendment_id: mark.id })}>Withdraw</Button>
        )}
      </div>
    </section>
  );
}

function Thread({ mark }) {
  const thread_id = mark.id;
  const reply = async ({ text }, form) =>
    (await change("reply", { thread_id, text })) && form.reset();
  return (
    <section class="mark thread stack" aria-label="Comment">
      {mark.words && (
        <Button look="link" onClick={() => show(mark)}>
          <q>{mark.words}</q> {mark.adrift && <span class="faint">(no longer in the text)</span>}
        </Button>
      )}
      {mark.remarks.map(({ by, time, text }, at) => (
        <p key={at}>
          <strong title={when(time)}>{named(by)}</strong> {text}
        </p>
      ))}
      <form class="row" onSubmit={withFields(reply)}>
        <input class="grow" name="text" aria-label="Reply" placeholder="Reply" required />
        <Button onClick={() => change("resolve", { thread_id, resolved: !mark.resolved })}>
          {mark.resolved ? "Reopen" : "Resolve"}
        </Button>
      </form>
    </section>
  );
}

export const Marks = ({ marks }) =>
  marks.map((mark) => {
    const Card = mark.remarks ? Thread : Amendment;
    return <Card key={mark.id} mark={mark} />;
  });
