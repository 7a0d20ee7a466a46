"""Drafting and reading the thousandth scene of a book, against its tenth."""

import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from threading import Event

from benchmarks.desk import give_a_cast
from benchmarks.speed import Row
from ex3_models.home import Home
from ex3_models.host import Host
from ex3_models.words import count_words, sentences
from ex3_studio.book.book import Book
from ex3_studio.book.change import Change
from ex3_studio.book.records import FORMAT, ROOT, Node, Settings
from ex3_studio.extract.arrival import Arrival
from ex3_studio.run import Run
from ex3_studio.studio.tasks import Task, perform
from ex3_ui.cli.bars import follow

_WORDS, _SCENES_A_CHAPTER, _CHAPTERS_A_PART = 400, 4, 16


def passages_of(manuscript: Path, words: int) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        Arrival.of(manuscript).create(Path(scratch, "book"))
        state = Book.read(Path(scratch, "book"))
    found, length = [""], 0
    for paragraph in (p for s in state.outline.scenes for p in state.text(s.id).split("\n\n")):
        if length >= words:
            found, length = [*found, ""], 0
        found[-1], length = f"{found[-1]}\n\n{paragraph}".lstrip(), length + count_words(paragraph)
    return found


def book_of(texts: Sequence[str], path: Path, plan: str = "") -> tuple[str, str]:
    """A scene of each text, whose first sentences stand in for summaries, and then an empty one.

    Gives the ids of the last two.
    """

    def fill(change: Change) -> None:
        change.put(Settings(format=FORMAT), Node(id=ROOT, kind="book"))
        for at, text in enumerate((*texts, "")):
            summary = " ".join(sentences(text or plan or texts[-1])[:3])[:300]
            chapter, first = divmod(at, _SCENES_A_CHAPTER)
            part, opens = divmod(chapter, _CHAPTERS_A_PART)
            node = Node(
                id=f"s{at}", kind="scene", parent=f"c{chapter}", position=at, summary=summary
            )
            if not (first or opens):
                change.put(node.but(id=f"p{part}", kind="part", parent=ROOT))
            if not first:
                change.put(node.but(id=f"c{chapter}", kind="chapter", parent=f"p{part}"))
            change.put(node.but(words=_WORDS))
            change.write(node, text)

    Book.create(path, fill)
    return f"s{len(texts) - 1}", f"s{len(texts)}"


def _measured(gguf: Path, texts: Sequence[str], plan: str, path: Path) -> tuple[float, float]:
    _, scene = book_of(texts, path, plan)
    with Book.open(path) as book, closing(Host(Home.find())) as host:
        give_a_cast(book)
        engine, model = host.engine(str(gguf)), str(gguf)
        engine.wait(Event())
        start = time.perf_counter()
        follow(perform(Task("advance", scene, seed=1), book, host, Event(), model))
        seconds = time.perf_counter() - start
        prompts = Run(book, engine, 1, encoder=host.encoder("en")).prompts()
        return prompts.tokens(prompts.scene(book.state.outline[scene])), seconds


def rows(gguf: Path, manuscript: Path, folder: Path) -> Iterator[Row]:
    """Both books end on the same nine scenes, and are asked for the same next one."""
    *texts, plan = passages_of(manuscript, _WORDS)[:1_000]
    short, long = (
        _measured(gguf, texts[-count:], plan, folder / f"{count} scenes") for count in (9, 999)
    )
    yield Row(f"tokens of prompt at scene {len(texts) + 1:,}, against scene 10", long[0], short[0])
    yield Row("seconds to draft and read that scene", long[1], short[1])
