"""Answers a question about the book from the passages that bear on it."""

from ex3_models import grammar as gbnf
from ex3_models.engine import Request
from ex3_models.errors import UserError
from ex3_models.progress import Progress
from ex3_models.words import whole_sentences
from ex3_studio.expand.summaries import sentence_size, tidy
from ex3_studio.extract.passages import size_for
from ex3_studio.extract.proper_names import capitals_for
from ex3_studio.run import Answer, Run, Work

_PASSAGES = 4
_ANSWER_TOKENS = 120
_LONGEST_QUESTION = 400


def ask(run: Run, question: str) -> Work:
    if not 0 < len(question := question.strip()) <= _LONGEST_QUESTION:
        raise UserError(f"Ask a question of {_LONGEST_QUESTION} characters at most.")
    yield Progress("Looking through the book")
    state, prompts = run.book.state, run.prompts()
    count = max(1, min(_PASSAGES, size_for(prompts.window) // 200))
    found = run.recall.nearest(state, state.outline.scenes, question, count)
    if not found:
        raise UserError("Nothing that is written bears on that; try other words.")
    sources = tuple((scene.id, state.outline.label(scene), text) for scene, text in found)
    yield Answer(question, "", sources)
    passages = "\n\n".join(text for _, text in found)
    opening = prompts.phrase("answer_opening")
    prompt = prompts.about(
        prompts.passage(passages), prompts.text("question", question=question), opening
    )
    sentence = f"({gbnf.literal(prompts.phrase('space'))} {gbnf.sentence(sentence_size(prompts))})"
    form = gbnf.grammar(f"{sentence}{{1,2}}", capitals=capitals_for(f"{passages}\n{question}"))
    reply = ""
    for piece in run.stream([Request(prompt.messages, _ANSWER_TOKENS, opening, grammar=form)]):
        reply += piece.text
        yield Answer(question, tidy(reply), sources)
    yield Answer(question, tidy(whole_sentences(reply) or reply), sources)
