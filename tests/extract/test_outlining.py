import pytest

from ex3_studio.book import parts
from ex3_studio.book.book import Book
from ex3_studio.expand.continuing import continue_book
from ex3_studio.expand.pacing import advance
from ex3_studio.extract.arrival import Arrival
from ex3_studio.extract.grouping import groups
from ex3_studio.extract.outlining import extract, lags
from ex3_studio.run import Run
from tests.manuscripts import PROSE
from tests.sagas import episodes
from tests.scripted import prompt_of
from tests.support import finish, type_in


@pytest.fixture
def opened(tmp_path):
    books = []

    def of(chapters, repeats):
        """Every paragraph of every chapter differs."""
        text = "\n\n".join(
            f"Chapter {c}\n\n"
            + "\n\n".join(PROSE.replace(" the ", f" the c{c}p{n} ") for n in range(repeats))
            for c in range(1, chapters + 1)
        )
        (tmp_path / "m.txt").write_text(text, encoding="utf-8")
        Arrival.of(tmp_path / "m.txt").create(tmp_path / "book")
        books.append(Book.open(tmp_path / "book"))
        return books[0]

    yield of
    books[0].close()


def passages_read(engine):
    texts = (request.messages[-1].text.split("\n\n---\n")[0] for request in engine.requests)
    return {text for text in texts if "tide came" in text or "did not answer" in text}


def test_a_cut_falls_where_the_subject_changes(encoder):
    sea = [
        "The ship rolled in the heavy swell.",
        "Waves broke over the deck of the ship.",
        "The sailors reefed the ship's sails.",
    ]
    bread = ["She kneaded the dough for the bread.", "The loaves of bread rose in the oven."]
    assert groups([*sea, *bread], 30, encoder) == [range(3), range(3, 5)]
    assert groups([*bread, *sea], 30, encoder) == [range(2), range(2, 5)]


def test_the_outline_fills_in_and_the_structure_stays(opened, engine):
    book = opened(3, 20)
    before = [(node.id, node.parent, book.state.text(node.id)) for node in book.state.outline]
    type_in(book, book.state.outline.chapters[1].id, "My own summary.", "summary")
    finish(extract(Run(book, engine, 1)))
    state = book.state
    assert [(node.id, node.parent, state.text(node.id)) for node in state.outline] == before
    assert all(node.summary for node in state.outline)
    assert state.outline.chapters[1].summary == "My own summary."
    assert state.settings.genre == "science fiction"
    assert {entity.name for entity in state.cast.entities} == {"Maren Voss", "Tobias"}
    assert not lags(state)


def test_a_stopped_run_resumes_and_an_edit_redoes_only_its_passage(opened, engine):
    book = opened(2, 20)
    run = Run(book, engine, 1)
    work = extract(run)
    while next(work).done < 1000:
        pass
    work.close()
    first = passages_read(engine)
    engine.requests.clear()
    finish(extract(run))
    assert first
    assert passages_read(engine).isdisjoint(first)

    scene = book.state.outline.scenes[0].id
    type_in(book, scene, book.state.text(scene).replace("c1p0 flats", "c1p0 sands"))
    engine.requests.clear()
    finish(extract(run))
    (again,) = passages_read(engine)
    assert "c1p0 sands" in again


def test_only_the_chosen_chapters_are_read(opened, engine):
    book = opened(3, 1)
    finish(extract(Run(book, engine, 1), book.state.outline.chapters_numbered("1, 3")))
    assert [bool(chapter.summary) for chapter in book.state.outline.chapters] == [True, False, True]


def test_a_long_books_arcs_are_named_and_offered_and_not_imposed(home, engine):
    with episodes(home.books / "Voyage", [30, 40, 30]) as book:
        finish(extract(Run(book, engine, 1)))
        order = [chapter.id for chapter in book.state.outline.chapters]
        arcs = parts.named_arcs(book.state)
        assert [arc.first for arc in arcs] == [order[0], order[30], order[70]]
        assert all(arc.title and arc.summary for arc in arcs)
        assert book.state.outline.root.summary
        assert all(chapter.parent == "book" for chapter in book.state.outline.chapters)
        parts.make_parts(book, [arc.first for arc in arcs])
        outline = book.state.outline
        assert [node.title for node in outline.children(outline.root)] == [a.title for a in arcs]
        assert [chapter.id for chapter in outline.chapters] == order


def test_a_book_is_continued_from_its_end_and_only_the_new_end_is_the_ending(opened, engine):
    book = opened(5, 1)
    run = Run(book, engine, 1)
    assert not any(map(book.state.outline.is_ending, book.state.outline.chapters))
    finish(continue_book(run, 2, "Tobias confesses."))
    outline = book.state.outline
    asked = next(prompt_of(r) for r in engine.requests if r.opening == "In chapter 6,")
    assert outline.chapters[4].summary in asked
    assert "Tobias confesses." in asked
    assert [(c.approved, outline.is_ending(c)) for c in outline.chapters[5:]] == [
        (False, False),
        (False, True),
    ]
    finish(advance(run))
    assert "still wet enough to come away" in engine.prose_prompts[0]
