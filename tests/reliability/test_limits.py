"""Input past each stated limit, given to a process that has little memory and little time."""

import http.client
import subprocess
import sys
import zipfile
from urllib.parse import urlsplit

import pytest

from benchmarks.commands import studio
from ex3_studio.formats.source import MAX_FILE_BYTES, MAX_FILES, MAX_PARAGRAPHS, MAX_TEXT_BYTES
from tests.formats.test_reading import zipped
from tests.support import EX3

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
CAPS = ["prlimit", f"--data={600 * 10**6}", "--cpu=30"]


def sparse(path):
    with path.open("wb") as file:
        file.write(b"Once")
        file.truncate(50 * MAX_TEXT_BYTES)


def bomb(member, size):
    def make(path):
        with (
            zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
            archive.open(member, "w") as file,
        ):
            for _ in range(size // 10**6 + 1):
                file.write(b"a" * 10**6)

    return make


def holding(data):
    return lambda path: path.write_bytes(data())


def nested(opening, closing, middle="Deep.", depth=50_000):
    return opening * depth + middle + closing * depth


ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
PAST = {
    "huge.txt": (sparse, "64 MB"),
    "huge.json": (sparse, "64 MB"),
    "text.docx": (bomb("word/document.xml", MAX_TEXT_BYTES), "64 MB"),
    "pictures.epub": (bomb("cover.png", MAX_FILE_BYTES), "500 MB"),
    "files.zip": (
        holding(lambda: zipped(dict.fromkeys(map(str, range(MAX_FILES + 1)), ""))),
        "20,000 files",
    ),
    "lines.txt": (holding(lambda: b"a\n" * (10 * MAX_PARAGRAPHS)), "1,000,000"),
    "lines.md": (holding(lambda: b"a\n\n" * (10 * MAX_PARAGRAPHS)), "1,000,000"),
    "scenes.txt": (holding(lambda: b"A scene.\n\n* * *\n\n" * 40_000), "30,000"),
    "scene.txt": (holding(lambda: (b"It went on. " * 100 + b"\n\n") * 10_000), "10,000,000"),
    "deep.json": (holding(lambda: nested("[", "]").encode()), "not a SillyTavern"),
    "deep.scrivx": (holding(lambda: nested("<BinderItem>", "</BinderItem>").encode()), "damaged"),
    "laughs.nwx": (
        holding(lambda: f'<!DOCTYPE x [<!ENTITY e0 "ha">{ENTITIES}]><x a="&e12;"/>'.encode()),
        "damaged",
    ),
}


@pytest.mark.parametrize("name", PAST)
def test_a_file_past_a_limit_is_refused_in_a_sentence(tmp_path, name):
    make, cause = PAST[name]
    make(tmp_path / name)
    command = [*CAPS, *EX3, "import", tmp_path / name, tmp_path / "book"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    assert cause in done.stderr
    assert not (tmp_path / "book").exists()


def test_an_upload_past_the_limit_is_refused_before_it_is_sent(home):
    with studio(home.root) as (address, _):
        for path in ("/gradio_api/upload", "/api/books/Tides/review"):
            for header in (
                ("Content-Length", MAX_FILE_BYTES + 1),
                ("Transfer-Encoding", "chunked"),
            ):
                connection = http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
                connection.putrequest("POST", path)
                connection.putheader(*header)
                connection.endheaders()
                assert connection.getresponse().status == 413
                connection.close()
