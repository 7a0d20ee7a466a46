import shutil
import subprocess

import pytest

from ex3_studio.book.book import Book
from ex3_studio.expand.start import NewBook
from tests.manuscripts import PROSE, manuscript
from tests.support import EX3, PREMISE, ex3, leaves, shown


def new(path):
    assert (
        ex3(
            "new", path, "--premise", PREMISE, "--words", 320, "--chapters", 2, "--scenes", 2
        ).returncode
        == 0
    )
    return path


def texts(path):
    return [scene["text"] for scene in leaves(shown(path)["outline"])]


def test_the_same_seed_gives_the_same_book(tmp_path, small_model):
    for name in "ab":
        done = ex3("write", new(tmp_path / name), "--model", small_model, "--seed", 7)
        assert "2 chapters and 4 scenes" in done.stdout, done.stderr
    book = shown(tmp_path / "a")
    assert book == shown(tmp_path / "b")
    assert all(texts(tmp_path / "a"))
    assert {"title", "language", "outline", "entities", "suggestions", "plot"} <= book.keys()
    scenes = {scene["id"]: scene["text"] for scene in leaves(book["outline"])}
    facts = [fact for entity in book["entities"] for fact in entity["facts"]]
    assert facts
    assert all(fact["quote"] in scenes[fact["scene"]] for fact in facts)
    assert ex3("backups", tmp_path / "a").stdout.count(".zip") == 2


def test_a_killed_run_is_finished_by_the_same_command(tmp_path, small_model):
    command = ["write", str(new(tmp_path / "book")), "--model", str(small_model), "--seed", "7"]
    with subprocess.Popen([*EX3, *command], stderr=subprocess.PIPE, encoding="utf-8") as process:
        scenes_begun = (line for line in process.stderr if line.startswith("Writing"))
        for _ in range(3):
            next(scenes_begun)
        process.kill()
    finished = list(filter(None, texts(tmp_path / "book")))
    assert 2 <= len(finished) < 4
    assert ex3(*command).returncode == 0
    after = texts(tmp_path / "book")
    assert after[: len(finished)] == finished
    assert list(map(bool, after)) == [True] * 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("write blank --model smollm2-135m", "nothing to go on"),
        ("write book", "no model yet"),
        ("write book --model nowhere.gguf", "no model called nowhere.gguf"),
        ("write book --model junk.gguf", "junk.gguf could not be loaded"),
        ("write open", "already open"),
        ("write nowhere", "no book at"),
        ("new book", "already exists"),
        ("new other --words -5", "words"),
        ("new other --words 100 --chapters 50", "ask for more words"),
        ("export book out.xyz", "must end in"),
        ("export book no/out.md", "no folder"),
        ("serve --host 0.0.0.0", "without sign-in"),
    ],
)
def test_a_mistake_gets_one_sentence(tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "junk.gguf").write_text("not a model")
    NewBook().create(tmp_path / "blank")
    for name in ("book", "open"):
        NewBook(PREMISE).create(tmp_path / name)
    with Book.open(tmp_path / "open"):
        done = ex3(*arguments.split())
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr


def test_a_manuscript_goes_in_is_read_and_comes_out(tmp_path, small_model, encoder, home):
    shutil.copytree(encoder.folder, home.models / "encoders" / encoder.name)
    file, book = tmp_path / "Tides.txt", tmp_path / "book"
    file.write_text(manuscript("Chapter 1", "Chapter 2"), encoding="utf-8")
    assert "2 chapters" in ex3("import", file, book).stdout
    assert "already exists" in ex3("import", file, book).stderr
    assert "1 read" in ex3("extract", book, "--model", small_model, "--chapters", "2").stdout
    chapters = leaves(shown(book)["outline"], "chapter")
    assert [bool(chapter["summary"]) for chapter in chapters] == [False, True]
    assert ex3("export", book, tmp_path / "out.md", "--chapters", "1").returncode == 0
    assert (tmp_path / "out.md").read_text(
        encoding="utf-8"
    ) == f"# Tides\n\n## Chapter 1\n\n{PROSE}\n"


def test_the_doctor_says_what_to_fix(small_model, tmp_path):
    done = ex3("doctor")
    assert done.returncode == 0
    assert all(said in done.stdout for said in ("cores", "llama-cpp-python", "`ex3 models get"))
    shutil.copy(small_model, own := tmp_path / "own.gguf")
    assert ex3("models", "get", own).returncode == 0
    assert "own.gguf, which loads" in ex3("doctor").stdout
    own.write_bytes(b"GGUF")
    assert "to fix:    own.gguf could not be loaded" in ex3("doctor").stdout
