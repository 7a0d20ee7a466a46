"""Ex3's recursive summarising (3.1): from passages to scenes, chapters, parts and the book."""

from collections.abc import Sequence
from itertools import pairwise

from ex3_models import grammar as gbnf
from ex3_models.engine import Request
from ex3_models.words import count_words, sentences, whole_sentences
from ex3_studio.book.parts import has_parts, named_arcs
from ex3_studio.book.records import ROOT, Abstract, Group, Kind, Node, digest
from ex3_studio.book.state import State
from ex3_studio.expand.summaries import finished, sentence_size, tidy
from ex3_studio.extract import passages
from ex3_studio.extract.grouping import groups
from ex3_studio.extract.proper_names import capitals_for
from ex3_studio.prompts.builder import Prompts
from ex3_studio.run import Run

_SENTENCES = {"book": 5, "part": 3, "chapter": 3, "scene": 3}
_SENTENCE_TOKENS = 60
_LONGEST_STAND_IN = 300


def summary_request(run: Run, prompts: Prompts, text: str, count: int = 2) -> Request:
    question = prompts.text("summary", sentences=count)
    prompt = prompts.about(prompts.passage(text), question, prompts.phrase("summary_opening"))
    size = sentence_size(prompts)
    # A comma straight after a name is where a small model invents: "Ann, a skilled thief,".
    sentence = (
        f"({gbnf.literal(prompts.phrase('space'))} {gbnf.clause(size // 7)} {gbnf.sentence(size)})"
    )
    form = gbnf.grammar(f"{sentence}{{1,{count}}}", capitals=capitals_for(text))
    limit = count * _SENTENCE_TOKENS
    return Request(prompt.messages, limit, prompt.opening, grammar=form, background=run.background)


def summary_in(reply: str, text: str) -> str:
    """What is whole of a reply. Where nothing is, the text's own opening stands in."""
    opening = " ".join(sentences(text[: _LONGEST_STAND_IN * 2])[:3])[:_LONGEST_STAND_IN]
    return tidy(whole_sentences(reply) or finished(reply) or opening)


def needs_summarising(state: State, node: Node) -> bool:
    if node.kind == "matter" or not state.follows_text(node):
        return False
    abstract = state.abstracts.get(node.id)
    level = abstract and abstract.digest == state.digest_beneath(node)
    return bool(state.summaries_beneath(node)) and not level


def condensed(run: Run, prompts: Prompts, texts: Sequence[str], kind: Kind) -> str:
    """A sentence for each stretch. Asked for the whole, a small model retells the start."""
    size = passages.size_for(prompts.window)
    if len(texts) == 1 and count_words(texts[0]) <= size // 2:
        return texts[0]
    count = min(_SENTENCES[kind], len(texts))
    cuts = [len(texts) * step // count for step in range(count + 1)]
    stretches = [
        " ".join(text[: max(size * 3 // (b - a), 1)] for text in texts[a:b])
        for a, b in pairwise(cuts)
    ]
    requests = [summary_request(run, prompts, text, 1) for text in stretches]
    return prompts.phrase("space").join(map(summary_in, run.ask(requests), stretches, strict=True))


def is_long(run: Run, node: Node) -> bool:
    """Whether there is more beneath it than can be summarised at one go."""
    words = sum(count_words(text) for _, text in run.book.state.summaries_beneath(node))
    return words > passages.size_for(run.prompts().window) // 2


def abstract_of(run: Run, node: Node) -> Abstract:
    """Group, summarise each group, and repeat until one summary is left.

    The first groups of a long book without parts are its arcs.
    """
    state = run.book.state
    prompts, inputs = run.prompts(state), state.summaries_beneath(node)
    old = state.abstracts.get(node.id)
    known = {group.digest: group.summary for group in old.groups} if old else {}
    most = passages.size_for(prompts.window) // 2
    level = [Group(first=key, last=key, digest="", summary=text) for key, text in inputs]
    if node.id == ROOT and not has_parts(state) and is_long(run, node):
        arcs = [Group(**arc.model_dump()) for arc in named_arcs(state)]
        level = arcs if len(arcs) > 1 else level
    made: list[Group] = []
    while len(runs := groups([group.summary for group in level], most, run.encoder)) > 1:
        if len(runs) == len(level):  # Each is too long to share a group; pair them all the same.
            runs = [range(at, min(at + 2, len(level))) for at in range(0, len(level), 2)]
        above = []
        for members in ([level[index] for index in run_] for run_ in runs):
            texts = [member.summary for member in members]
            key = digest(*texts)
            summary = known.get(key) or condensed(run, prompts, texts, "part")
            above.append(
                Group(first=members[0].first, last=members[-1].last, digest=key, summary=summary)
            )
        level = above
        made += above
    text = condensed(run, prompts, [group.summary for group in level], node.kind)
    return Abstract(id=node.id, digest=state.digest_beneath(node), text=text, groups=tuple(made))


def summarise(run: Run, node: Node) -> None:
    """Bring a node's summary level with its text, unless the author has written their own."""
    abstract = abstract_of(run, node)
    with run.book.change("Summarise", run.maker) as change:
        now = change.before.outline.get(node.id)
        if now and change.before.follows_text(now):
            change.put(abstract, now.but(summary=abstract.text))


def name_genre(run: Run) -> None:
    state = run.book.state
    prompts = run.prompts(state)
    genres = prompts.phrase("genres").split(",")
    context = prompts.passage(state.outline.root.summary[: passages.size_for(prompts.window)])
    prompt = prompts.about(context, prompts.text("genre"), prompts.phrase("genre_opening"))
    form = gbnf.grammar(gbnf.literal(prompts.phrase("space")), gbnf.one_of(genres))
    request = Request(prompt.messages, 16, prompt.opening, grammar=form, background=run.background)
    genre = run.ask([request])[0].strip()
    with run.book.change("Name the genre", run.maker) as change:
        if genre in genres and not change.before.settings.genre:
            change.put(change.before.settings.but(genre=genre))
