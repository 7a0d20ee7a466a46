"""Everything that is measured of a book, a part at a time. No language model is needed."""

from collections.abc import Collection, Generator
from dataclasses import dataclass, field
from itertools import islice
from typing import Literal, get_args

from ex3_models.errors import UserError
from ex3_models.host import Host
from ex3_models.progress import Progress
from ex3_models.small.fetched import Fetched
from ex3_studio.book.authorship import Authorship
from ex3_studio.book.book import Book
from ex3_studio.book.cache import Cache
from ex3_studio.book.records import Language
from ex3_studio.insight import human
from ex3_studio.insight.arcs.boundaries import below_the_mean, counts_of
from ex3_studio.insight.arcs.spans import Method, Span, spans_of, written_texts
from ex3_studio.insight.network import Network, Unit, units_of
from ex3_studio.insight.phrases import Overuse, Rates, overused
from ex3_studio.insight.story import Company, Story, company_of
from ex3_studio.insight.style import Style, style_of

Part = Literal["cast", "network", "arcs", "style"]
PARTS: tuple[Part, ...] = get_args(Part)
_PHRASES = 20
_ENOUGH_OF_THEIR_OWN = 5_000  # Words.


def models_for(host: Host, language: Language, parts: Collection[Part] = PARTS) -> list[Fetched]:
    needs: list[tuple[Fetched, bool]] = [
        (host.tagger, language == "en" and bool({"cast", "network", "style"} & {*parts})),
        (host.sentiment[language], "network" in parts),
        (host.masked[language], "style" in parts),
    ]
    return [model for model, needed in needs if needed]


@dataclass
class Survey:
    """Any thread may read what it has so far."""

    story: Story
    authorship: Authorship
    company: Company | None = None
    spans: list[Span] | None = None
    logits: list[float] = field(default_factory=list)
    """The sentiment of each sentence."""
    networks: dict[Unit, Network] = field(default_factory=dict)
    style: Style | None = None
    phrases: list[Overuse] = field(default_factory=list)
    against_author: bool = False
    """Whether the phrases are the model's, against the author's; or the book's, against others'."""

    @classmethod
    def of(cls, book: Book) -> Survey:
        state = book.state
        if not state.words(state.outline.root):
            raise UserError(f"{book.path.name} has no text yet; import or write some first.")
        return cls(Story(state, book.path), Authorship.of(book))

    def take(
        self, host: Host, parts: Collection[Part] = PARTS, method: Method = "threads"
    ) -> Generator[Progress]:
        story, language = self.story, self.story.state.settings.language
        for model in models_for(host, language, parts):
            yield from model.fetch()
        if "arcs" in parts:
            yield Progress("Finding the arcs")
            self.spans = spans_of(story, (yield from self._boundaries(host, method)))
        if {*parts} == {"arcs"}:
            return
        self.company = company = yield from company_of(story, host.tagger)
        if "network" in parts:
            reader = host.sentiment[language]
            lines = [sentence.text for sentence in story.sentences]
            cache = Cache(story.path, f"{reader.name}-sentiment")
            self.logits = yield from cache.through("Reading for feeling", lines, reader.logits)
            self.networks = {
                unit: Network(company.people, units_of(story.sentences, unit), self.logits)
                for unit in get_args(Unit)
            }
        if "style" in parts:
            yield Progress("Counting phrases")
            self._count_phrases(company)
            self.style = yield from style_of(story, company.people, host.masked[language])

    def _boundaries(
        self, host: Host, method: Method
    ) -> Generator[Progress, None, list[int] | None]:
        chapters = written_texts(self.story)
        if method != "attention":
            return below_the_mean(counts_of(chapters)) if method == "tf-idf" else None
        from ex3_studio.insight.arcs import attention

        language = self.story.state.settings.language
        for model in (*models_for(host, language, ["cast"]), host.encoders[language]):
            yield from model.fetch()
        company = yield from company_of(self.story, host.tagger)
        yield Progress("Learning the chapters' graphs")
        graphs = attention.chapter_graphs(chapters, company.names, host.encoders[language])
        return attention.operator(attention.steps_between(graphs))

    def _count_phrases(self, company: Company) -> None:
        state = self.story.state
        texts = [text for chapter in self.story.texts for text in chapter]
        by_model, by_author, model_words = [], [], 0
        for text in texts:
            words, ranges = self.authorship.by_model(text)
            ends = [0, *(end for found in ranges for end in found), len(text)]
            by_model += [text[start:end] for start, end in ranges]
            by_author += [text[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True)]
            model_words += words
        own_words = state.words(state.outline.root) - model_words
        self.against_author = own_words >= _ENOUGH_OF_THEIR_OWN <= 5 * model_words
        usual = Rates.of(by_author) if self.against_author else human.rates(state.settings.language)
        found = overused(by_model if self.against_author else texts, usual, company.names)
        self.phrases = list(islice(found, _PHRASES))
