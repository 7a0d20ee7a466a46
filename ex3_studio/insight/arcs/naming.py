"""The language model's title and summary for each arc."""

from collections.abc import Sequence

from ex3_models.progress import Progress
from ex3_studio.book.records import ROOT, Arc, Node, digest
from ex3_studio.expand.summaries import Summariser
from ex3_studio.extract.summarising import condensed
from ex3_studio.insight.arcs.spans import Span, spans_of
from ex3_studio.insight.story import Story
from ex3_studio.run import Run, Work

_PASSAGES = 6


def _matter(run: Run, story: Story, span: Span, chapters: Sequence[Node]) -> list[str]:
    """The chapters' summaries; or, until all have one, the passages that are most typical."""
    if all(chapter.summary.strip() for chapter in chapters if story.state.words(chapter)):
        return [chapter.summary for chapter in chapters if chapter.summary.strip()]
    scenes = [scene for number in span.chapters for scene in story.scenes[number]]
    found = run.recall.nearest(story.state, scenes, " ".join(span.keywords), _PASSAGES)
    return [text for _, text in found] or [story.state.text(scenes[0].id)]


def name_arcs(run: Run) -> Work:
    """Each is saved as it is named. One whose chapters are as they were keeps its name."""
    story = Story(run.book.state, run.book.path)
    spans, prompts, named = spans_of(story), run.prompts(story.state), set()
    for done, span in enumerate(spans):
        chapters = [story.chapters[number] for number in span.chapters]
        texts = _matter(run, story, span, chapters)
        key = Arc.key(chapters[0].id, chapters[-1].id)
        named.add(key)
        old = story.state.arcs.get(key)
        if old and old.digest == digest(*texts):
            continue
        yield Progress("Naming the arcs", done, len(spans))
        summary = condensed(run, prompts, texts, "part")
        asked = prompts.about(prompts.passage(summary), prompts.text("summary", sentences=2), "")
        taken = [arc.title for arc in run.book.state.arcs.values() if arc.id != key]
        title = Summariser(run, prompts, ROOT).title(asked, summary, "part", taken)
        arc = Arc(id=key, first=chapters[0].id, last=chapters[-1].id, digest=digest(*texts))
        with run.book.change("Name an arc", run.maker) as change:
            change.put(arc.but(title=title, summary=summary))
    with run.book.change("Name an arc", run.maker) as change:
        change.remove(*(arc for arc in change.before.arcs.values() if arc.id not in named))
