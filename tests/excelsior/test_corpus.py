import json
from threading import Event

import pytest

from ex3_models.errors import UserError
from ex3_models.lora.examples import dataset_files
from ex3_studio.book import editing
from ex3_studio.book.book import Book
from ex3_studio.excelsior.corpus import PROSE, build
from ex3_studio.excelsior.teaching import gather
from ex3_studio.expand.drafting import write_scene
from ex3_studio.expand.pacing import advance
from ex3_studio.extract.arrival import Arrival
from tests.support import finish
from tests.tiny import PLACES, lamp_book, scene_in


def gathered(host, *paths):
    return finish(gather(paths, host, None, Event()))


def imported_text(tmp_path, text):
    (tmp_path / "long.md").write_text(text)
    Arrival.of(tmp_path / "long.md").create(tmp_path / "long")
    return tmp_path / "long"


def text_of(example):
    return "\n".join(message.text for message in example.conversation)


def test_an_unread_book_is_extracted_and_gives_all_five_kinds(host, tmp_path):
    chapters = [f"## Chapter {n}\n\n{scene_in(p, 1)}\n\n* * *\n\n{scene_in(p, 2)}"
                for n, p in enumerate(PLACES[:4], 1)]  # fmt: skip
    text = "Title: Lamps\n\n# Part 1\n\n{}\n\n{}\n\n# Part 2\n\n{}\n\n{} The End".format(*chapters)
    corpus = gathered(host, imported_text(tmp_path, text))
    assert list(corpus.counts()) == [
        ("introduction", 2, 0),
        ("parts", 2, 0),
        ("children", 4, 0),
        ("scenes", 6, 2),
        ("opening", 1, 0),
        ("middle", 4, 2),
        ("ending", 1, 0),
    ]
    introduction, title = corpus.examples[:2]
    assert "Lamps" not in text_of(introduction)
    assert title.opening + title.reply == 'Title: "Lamps"'


def test_half_a_book_teaches_no_ending(host, tmp_path):
    corpus = gathered(host, lamp_book(tmp_path / "lamps"))
    assert not any("final scene" in text_of(example) for example in corpus.examples)


def test_the_prompts_are_those_that_would_write_the_authors_scenes(run, book, engine):
    finish(advance(run))
    with book.change("Make it the author's") as change:
        change.put(*(scene.but(draft="") for scene in change.before.outline.scenes))
    for scene in book.state.outline.scenes:
        finish(write_scene(run, scene))
    asked = {request.messages for request in engine.requests if request.length}
    prose = [e for e in build([book.state], engine).examples if e.kind in PROSE]
    assert [e.reply for e in prose] == [book.state.text(s.id) for s in book.state.outline.scenes]

    def without_length(messages):  # An example asks for the length that it really has.
        return [[w for w in message.text.split() if not w.isdigit()] for message in messages]

    assert all(without_length(e.messages) in map(without_length, asked) for e in prose)


def test_no_word_of_a_held_out_chapter_is_trained_on(host, tmp_path):
    corpus = gathered(host, lamp_book(tmp_path / "lamps"))
    held = [e.reply for e in corpus.examples if e.held_out and e.kind in PROSE]
    assert held == [scene_in("quarry", 1), scene_in("quarry", 2)]
    assert not any("into the quarry" in text_of(e) for e in corpus.examples if not e.held_out)


def test_a_long_scene_is_cut_and_no_example_knows_a_later_fact(host, engine, tmp_path):
    engine.window = 1500
    paragraphs = [f"Then Maren Voss found coin{n}x in the well. {'Rain fell on it. ' * 24}"
                  for n in range(24)]  # fmt: skip
    engine.answer = lambda r: None if r.opening.startswith(("- ", '"')) else f" rain {id(r)} fell."
    corpus = gathered(host, imported_text(tmp_path, "\n\n".join(map(str.strip, paragraphs))))
    prose = [example for example in corpus.examples if example.kind in PROSE]
    assert "\n\n".join(e.reply for e in prose) == "\n\n".join(map(str.strip, paragraphs))
    assert [example.held_out for example in prose] == [False] * (len(prose) - 1) + [True]
    assert any("What is known" in example.messages[-1].text for example in prose)
    for at, example in enumerate(prose):
        later = {w for e in prose[at:] for w in e.reply.split() if w.startswith("coin")}
        assert not later & set(" ".join(m.text for m in example.messages).split())
    assert not any("coin" in text_of(e) for e in corpus.examples if e.kind == "scenes")


def test_unapproved_and_private_words_stay_out(host, engine, tmp_path):
    path = lamp_book(tmp_path / "lamps")
    gathered(host, path)
    with Book.open(path) as book:
        first, second, *_ = book.state.outline.scenes
        editing.save(book, first.id, "notes", "my secret", [""])
        with book.change("Propose") as change:
            change.put(second.but(approved=False))
        texts = list(map(text_of, build([book.state], engine).examples))
    assert not any("my secret" in text or scene_in("cellar", 2) in text for text in texts)


def test_one_short_scene_is_refused(host, tmp_path):
    with pytest.raises(UserError, match="too little prose"):
        gathered(host, imported_text(tmp_path, scene_in("cellar", 1)))


def test_the_export_has_each_reply_once_in_alternating_turns(host, tmp_path):
    examples = gathered(host, lamp_book(tmp_path / "lamps")).examples
    files = dataset_files(examples)
    chats = [json.loads(line)["messages"] for line in files["train.jsonl"].splitlines()]
    for chat in chats:
        assert [m["role"] for m in chat] == ["system", *["user", "assistant"] * (len(chat) // 2)]
    replies = [m["content"] for chat in chats for m in chat if m["role"] == "assistant"]
    assert replies == [e.opening + e.reply for e in examples if not e.held_out]
    assert {entry["file_name"] for entry in json.loads(files["dataset_info.json"]).values()} == {
        "train.jsonl",
        "held_out.jsonl",
    }
