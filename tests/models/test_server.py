import json
import re
import signal
import socket
import subprocess
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import httpx
import pytest

from ex3_models import grammar as gbnf
from ex3_models.engine import Length, Message, Request
from ex3_models.errors import UserError
from ex3_models.host import Host
from ex3_models.server.address import Address
from ex3_models.server.dialects import pattern_of
from ex3_models.server.engine import ServerEngine
from ex3_studio.book import editing
from ex3_studio.book.book import Book
from ex3_studio.expand.start import NewBook
from ex3_studio.run import replies
from tests.models.servers import KEY, llama_server
from tests.support import EX3, add_scene, ex3, finish, leaves, shown, wait_until

HELLO = Request((Message("user", "Hello"),), 8)
STORY = Request((Message("user", "Tell a story."),), 3000, length=Length(2000, 2000, 2000))


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("EX3_API_KEY", KEY)


@pytest.fixture
def mock():
    """A server that gives its `statuses` in turn, then a reply, and keeps what it was `sent`."""

    class Answering(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(200, json.dumps({"data": server.models}))

        def do_POST(self):
            server.sent.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            chunk = {"choices": [{"delta": {"content": "Hi."}, "finish_reason": "stop"}]}
            status = server.statuses.pop(0) if server.statuses else 200
            self.answer(status, f"data: {json.dumps(chunk)}\n\n")

        def answer(self, status, body):
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.send_header("retry-after-ms", "1")
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(body.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Answering) as server:
        server.sent, server.statuses, server.models = [], [], [{"id": "m", "owned_by": "vllm"}]
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def ask(url, request=HELLO, **options):
    with closing(ServerEngine(Address.of(url), **options)) as engine:
        return replies(engine, [request], Event())[0]


@pytest.mark.parametrize(
    "typed", ["http://box:8", " http://box:8/v1/ ", "HTTP://box:8/v1/chat/completions"]
)
def test_an_address_may_be_typed_in_the_usual_ways(typed):
    assert Address.of(typed) == Address("http://box:8/v1", "box:8")


@pytest.mark.parametrize("typed", ["http://", "http://a:b", "http://me:k@box", "http://box?key=k"])
def test_an_address_that_is_broken_or_holds_a_key_is_refused(typed):
    with pytest.raises(UserError, match="address"):
        Address.of(typed)


def test_a_grammar_and_its_pattern_allow_the_same():
    form = gbnf.grammar('" "', gbnf.one_of(["Dr. (No)"]), gbnf.sentence(20), capitals=["Ann"])
    tried = [" Dr. (No) met Ann.", " Dr. (No) met Bob.", " Drs (No) met Ann.", " Dr. (No) met Ann"]
    assert [bool(re.match(pattern_of(form), text)) for text in tried] == [True, False, False, False]


def test_a_busy_server_is_tried_again_but_not_for_ever(mock):
    mock.statuses = [503, 429]
    assert ask(mock.url) == "Hi."
    mock.statuses, mock.sent = [503] * 9, []
    with pytest.raises(UserError, match="refused"):
        ask(mock.url)
    assert len(mock.sent) == 4


def test_text_follows_no_redirect(mock):
    mock.statuses = [307]
    with pytest.raises(UserError, match="refused"):
        ask(mock.url)
    assert len(mock.sent) == 1


def test_vllm_is_asked_in_its_own_terms(mock):
    ask(mock.url, Request(HELLO.messages, 8, "Well,", grammar='root ::= "Hi."'))
    (sent,) = mock.sent
    assert sent["structured_outputs"] == {"grammar": 'root ::= "Hi."'}
    assert (sent["continue_final_message"], sent["add_generation_prompt"]) == (True, False)


@pytest.mark.parametrize(("opening", "reply"), [("Hi", "."), ("Hi\n", "."), ("Ho", "Hi.")])
def test_an_opening_that_the_server_sends_back_is_not_part_of_the_reply(mock, opening, reply):
    assert ask(mock.url, Request(HELLO.messages, 8, opening)) == reply


def test_of_several_models_one_must_be_named(mock, home):
    mock.models = [{"id": "a:1b"}, {"id": "b:2b"}]
    with pytest.raises(UserError, match="a:1b, b:2b; name one"):
        finish(Host(home).choose(mock.url))
    assert not Host(home).chosen
    ask(f"{mock.url}#b:2b")
    assert mock.sent[0]["model"] == "b:2b"


def test_a_silent_server_is_given_up_on():
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        pytest.raises(UserError, match="in time"),
    ):
        ask(f"http://127.0.0.1:{silent.getsockname()[1]}", silence=0.05)


def test_a_wrong_key_is_named(server_url, monkeypatch):
    monkeypatch.setenv("EX3_API_KEY", "another")
    with pytest.raises(UserError, match="EX3_API_KEY"):
        ask(server_url)


def test_stop_frees_the_servers_slot(server_url, served):
    def busy():
        slots = httpx.get(f"{server_url}/slots", headers={"X-Api-Key": KEY}, trust_env=False)
        return any(slot["is_processing"] for slot in slots.json())

    with closing(served.stream([STORY], Event())) as stream:
        next(stream)
        assert busy()
    wait_until(lambda: not busy())


def test_a_book_is_written_on_a_server_and_holds_neither_key_nor_address(server_url, tmp_path):
    NewBook().create(tmp_path / "book")
    with Book.open(tmp_path / "book") as book:
        editing.set_options(book, add_scene(book, summary="Maren waits."), {"words": 30})
    assert ex3("models", "get", server_url).returncode == 0
    done = ex3("write", tmp_path / "book", "--seed", 1)
    assert done.returncode == 0, done.stderr
    assert all(scene["text"] for scene in leaves(shown(tmp_path / "book")["outline"]))
    kept = {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}
    assert not any(KEY.encode() in data for data in kept.values())
    assert [file.name for file, data in kept.items() if b"127.0.0.1" in data] == ["settings.json"]


def test_a_server_that_dies_midway_through_a_corpus_costs_only_a_resume(small_model, tmp_path):
    books = [tmp_path / name for name in "ab"]
    for path in books:
        NewBook().create(path)
        with Book.open(path) as book:
            for hour in range(5):
                add_scene(book, f"At {hour} Maren rowed, and then Maren slept.")

    def read():
        states = [Book.read(path) for path in books]
        return [sum(not s.is_unread(scene) for scene in s.outline.scenes) for s in states]

    with llama_server(small_model) as (url, server):
        command = ["extract", *map(str, books), "--model", url]
        with subprocess.Popen([*EX3, *command], stderr=subprocess.PIPE, text=True) as process:
            wait_until(lambda: all(read()), seconds=180)
            server.send_signal(signal.SIGKILL)
            assert "cannot be reached" in process.stderr.read()
    assert all(0 < count < 5 for count in read())  # Both were under way at once.
    with llama_server(small_model, int(url.rpartition(":")[2])):
        assert ex3(*command).returncode == 0
    assert read() == [5, 5]
