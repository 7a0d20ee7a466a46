import json
import re

import pytest

from ex3_studio.formats.export import exported
from ex3_studio.formats.prose import paragraphs, plain
from tests.manuscripts import chapters_of, kinds_of, words_in

NOVELS = """pride_and_prejudice.txt alice_in_wonderland.txt the_time_machine.txt treasure_island.txt
a_tale_of_two_cities.txt war_and_peace.txt xiyouji_gbk.txt sanguo_yanyi.txt the_invisible_man.md
alice_in_wonderland.epub moby_dick.epub hard_times.epub alice_in_wonderland.docx
pride_and_prejudice_illustrated.docx""".split()  # noqa: SIM905


def letters(text):
    return re.sub(r"[\W_]", "", text)


@pytest.mark.parametrize("name", NOVELS)
def test_a_novel_has_its_labelled_chapters(name, shared_data, imported):
    gold = json.loads((shared_data / "gold/chapters.json").read_bytes())["novels"][name]
    state = imported(shared_data / "novels" / name)
    outline = state.outline
    assert gold["accept_min"] <= len(outline.chapters) <= gold["accept_max"]
    assert state.settings.language == gold["language"][:2]

    extras = [letters(unit["heading"]).lower() for unit in gold["extra_units"]]
    counted = [
        c for c in outline.chapters if not any(e in letters(c.title).lower() for e in extras)
    ]
    assert len(counted) == gold["chapters"]
    for chapter, end in ((counted[0], "first"), (counted[-1], "last")):
        assert letters(chapter.title) == letters(
            gold[f"{end}_heading"] + gold.get(f"{end}_title", "")
        )
    opening = "".join(map(plain, paragraphs(state.text(outline.children(counted[0])[0].id))))
    assert letters(gold["first_words"]) in letters(opening)[:120]
    parts = [node for node in outline if node.kind == "part"]
    assert [counted.index(outline.last_of_story(part)) + 1 for part in parts] == gold["part_ends"]
    assert not any("Gutenberg" in state.text(scene.id) for scene in outline.scenes)


def test_a_story_keeps_every_word_and_none_of_its_licence_is_prose(shared_data, imported):
    for file in sorted((shared_data / "stories").iterdir()):
        state = imported(file)
        prose = "\n".join(state.text(scene.id) for scene in state.outline.scenes)
        assert not re.search("Gutenberg|[Tt]ranscriber|copyright", prose), file.name
        assert 4000 < state.words(state.outline.root) < 8500, file.name
        assert letters("".join(words_in(state))) == letters(file.read_text(encoding="utf-8"))


@pytest.mark.parametrize("extension", [".txt", ".md", ".docx", ".epub"])
@pytest.mark.parametrize(
    "name", ["treasure_island.txt", "alice_in_wonderland.epub", "xiyouji_gbk.txt"]
)
def test_a_real_book_comes_back_from_an_export(name, extension, shared_data, imported):
    def outline_of(state):
        chapters = [
            (title, [scene.split() for scene in scenes]) for title, scenes in chapters_of(state)
        ]
        return state.outline.root.title, kinds_of(state), chapters

    state = imported(shared_data / "novels" / name)
    assert outline_of(imported(exported(state, extension), extension)) == outline_of(state)
