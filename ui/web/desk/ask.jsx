// A question to the book, its answer, and the passages that the answer rests on.
import { Button, withFields } from "../controls.jsx";
import { answer, modelIsBusy, seek, start } from "./store.js";

export function Ask() {
  const { question, text, sources } = answer.value ?? {};
  return (
    <div class="ask stack">
      <form class="row" onSubmit={withFields(({ note }) => start({ action: "ask", note }))}>
        <input
          class="grow"
          name="note"
          aria-label="Question"
          placeholder="Ask the book…"
          required
        />
        <button type="submit" disabled={modelIsBusy.value}>
          Ask
        </button>
      </form>
      {!question && (
        <p class="empty">
          Such as “Who has the key?” The answer comes with the passages that it rests on.
        </p>
      )}
      {question && <strong>{question}</strong>}
      {text && <p class="answer">{text}</p>}
      {sources?.map(([scene, label, words]) => (
        <Button key={words} look="link" onClick={() => seek(scene, words)}>
          <span class="faint">{label}</span> <i>{words}</i>
        </Button>
      ))}
    </div>
  );
}
