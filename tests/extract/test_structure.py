"""Chapters are found as people mark them. The books here are made up; see test_real_books."""

import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ex3_studio.extract.arrival import Arrival
from ex3_studio.formats.document import Document
from ex3_studio.formats.labels import label_of
from ex3_studio.formats.lines import blocks_of
from tests.manuscripts import PARAGRAPHS, PROSE, chapters_of, kinds_of, manuscript, words_in


@pytest.mark.parametrize(
    ("line", "number"),
    [
        ("Chapter 12", 12), ("CHAPTERXXVII.", 27), ("chapter twenty-one: Rain", 21),
        ("Ch. 3 - Rain", 3), ("C H A P T E R  4", 4), ("The Third Chapter", 3), ("XLIV", 44),
        ("Book the Second--the Thread", 2), ("Chapter One Hundred and Two", 102), ("— 7 —", 7),
        ("第一○○回：降孫皓", 100), ("第一百零三章 雨", 103), ("第２３章", 23), ("十二、雨", 12),
        ("Chapter\u00a05", 5), ("第三章雨夜", 3),
    ],
)  # fmt: skip
def test_a_number_is_read_however_it_is_spelt(line, number):
    assert label_of(line).number == number


@pytest.mark.parametrize(
    "line",
    [
        "Chapter 3 was the hardest.",
        "I went home.",
        "第一回合，他就输了。",
        "Part of me left.",
        "1,000 men",
    ],
)
def test_a_sentence_that_starts_like_a_heading_is_none(line):
    assert label_of(line) is None


@pytest.mark.parametrize(
    "headings",
    [
        ["Chapter 1", "Chapter 2", "Chapter 3"],
        ["CHAPTER ONE", "chapter two", "Chapter Three."],
        ["Chapter 1", "2", "Chapter III"],
        ["I.", "II.", "III."],
        ["1", "2", "3"],
        ["One", "Two", "Three"],
        ["1. The Wreck", "2. Salt", "3. Who Goes There?"],
        ["Stave I", "Stave II", "Stave III"],
        ["Part One", "Part Two", "Part Three"],
        ["Chapter 7", "Chapter 8", "Chapter 8"],
        ["Chapter 1", "Chapter 2", "Chapter 5"],
        ["THE WRECK", "SALT", "HOME AGAIN"],
        ["The Wreck", "Salt", "Home Again"],
        ["One Night", "Two Promises", "The Wreck", "Salt"],
        ["3 May", "17 May", "2 June"],
        ["Prologue", "Chapter 1", "Epilogue"],
        ["Prologue: Salt", "Chapter 1", "Chapter 2"],
        ["第一章 雨", "第二章 雪", "第三章 风"],
    ],
    ids=" ".join,
)
@pytest.mark.parametrize("layout", ["blank lines", "lines", "wrapped", "wrapped and indented"])
def test_each_way_of_heading_gives_the_same_chapters(imported, headings, layout):
    blocks = [block for heading in headings for block in (heading, *PARAGRAPHS)]
    if "wrapped" in layout:
        indent = "    " if "indented" in layout else ""
        blocks = [textwrap.fill(block, 70, initial_indent=indent) for block in blocks]
    state = imported(("\n\n" if layout in ("blank lines", "wrapped") else "\n").join(blocks))
    assert chapters_of(state) == [(heading, [PROSE]) for heading in headings]


def test_a_title_on_the_next_line_is_part_of_the_heading(imported):
    state = imported(manuscript("1\n\nThe Wreck", "2\nSalt"))
    assert chapters_of(state) == [("1 The Wreck", [PROSE]), ("2 Salt", [PROSE])]


def test_parts_hold_chapters_whose_numbers_restart(imported):
    state = imported(
        manuscript(
            "VOLUME I\n\nBOOK ONE\n\nChapter 1", "Chapter 2", "BOOK TWO\n\nThe Sea\n\nChapter 1",
            "VOLUME II\n\nBOOK THREE\n\nChapter 1", "Epilogue",
        )
    )  # fmt: skip
    assert kinds_of(state) == "p1 p2 c3 c3 p2 c3 p1 p2 c3 c1"


def test_a_contents_list_and_a_licence_are_matter_and_no_word_is_dropped(imported):
    front = "Tides\n\nby Ann Lee\n\nFor my mother.\n\n"
    front += "Contents\n\nChapter 1\nChapter 2\nEpilogue\n\nPreface\n\n"
    back = "\n\nTHE END\n\nEnd of Project Gutenberg's Tides\n\nSection 1. Terms\n\nDo no harm."
    text = f"{front}{PROSE}\n\n{manuscript('Chapter 1', 'Chapter 2', 'Epilogue')}{back}"
    state = imported(text)
    assert chapters_of(state) == [
        (title, [PROSE]) for title in ("Chapter 1", "Chapter 2", "Epilogue")
    ]
    assert (state.outline.root.title, state.settings.author) == ("Tides", "Ann Lee")
    assert words_in(state) == text.split()


def test_lists_signs_and_stray_sentences_do_not_cut_a_chapter(imported):
    inside = (
        "Chapter 9: that was where he had stopped.\n\n1. Eggs\n\n2. Milk\n\n3. Salt\n\nKEEP OUT"
    )
    state = imported(manuscript("Chapter 1", f"{inside}\n\n{PROSE}\n\nChapter 2"))
    assert [(title, len(scenes)) for title, scenes in chapters_of(state)] == [
        ("Chapter 1", 1),
        ("Chapter 2", 1),
    ]


def test_story_ahead_of_the_first_heading_is_not_matter(imported):
    state = imported(f"{PROSE}\n\n{manuscript('Chapter 2', 'Chapter 3')}")
    assert [title for title, _ in chapters_of(state)] == ["", "Chapter 2", "Chapter 3"]


def test_chapters_that_are_still_to_write_are_kept(imported):
    state = imported(
        manuscript("Chapter 1", "Chapter 2") + "\n\nChapter 3\n\nChapter 4\n\nChapter 5"
    )
    assert [len(scenes) for _, scenes in chapters_of(state)] == [1, 1, 0, 0, 0]


@pytest.mark.parametrize("ornament", ["* * *", "***", "#", "-----", "~", "⁂", "＊　＊　＊"])
def test_a_text_with_no_headings_is_one_chapter_of_its_scenes(imported, ornament):
    assert chapters_of(imported(f"{PROSE}\n\n{ornament}\n\n{PROSE}")) == [("", [PROSE, PROSE])]


def test_markdown_levels_are_parts_chapters_and_scenes(imported):
    text = manuscript(
        "# Tides\n\n## Part One\n\n### Salt\n\n#### Dawn",
        "#### Dusk",
        "### Rain",
        "## Part Two\n\n### Snow",
    )
    state = imported(text, ".md")
    assert kinds_of(state) == "p1 c2 c2 p1 c2"
    assert [scene.title for scene in state.outline.scenes] == ["Dawn", "Dusk", "", ""]


def test_point_of_view_and_tense_come_from_the_narration(imported):
    settings = imported(
        "I am at the gate. “He was late, and he had lied,” she says. My hand is cold."
    ).settings
    assert (settings.point_of_view, settings.tense, settings.language) == ("first", "present", "en")


def test_a_chapter_may_have_the_name_of_matter(imported):
    state = imported(manuscript("# Salt", "# Notes", "# Rain", "# Acknowledgements"), ".md")
    assert [title for title, _ in chapters_of(state)] == ["Salt", "Notes", "Rain"]


def test_a_blank_line_parts_scenes_where_paragraphs_have_none(imported):
    scene = "\n".join(PARAGRAPHS * 2)
    ((_, scenes),) = chapters_of(imported(f"Chapter 1\n\n{scene}\n\n{scene}"))
    assert len(scenes) == 2


LINES = [
    *PARAGRAPHS, "", "", "Chapter 1", "Chapter 2", "1", "2", "II", "Part One", "BOOK 2", "Prologue",
    "Epilogue", "Contents", "Preface", "THE END", "by Ann Lee", "Salt", "# Rain", "## Snow",
    "Day 1",
    "START OF THE PROJECT GUTENBERG", "End of Project Gutenberg", "第一章", "It rained.",
]  # fmt: skip


@settings(max_examples=400)
@given(st.lists(st.sampled_from(LINES), min_size=1, max_size=25).filter(any))
def test_however_a_text_is_split_every_word_is_kept_in_order(lines):
    arrival = Arrival(Document(blocks_of("\n".join(lines), markdown=True)), "name")
    kept = [text for s in arrival.sections() for text in (s.title, *(b.text for b in s.body))]
    assert re.findall(r"\w+", " ".join(kept)) == re.findall(r"\w+", " ".join(lines))
