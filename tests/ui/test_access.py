"""Walks every route that the server has, as each kind of visitor."""

import re
import shutil
import sys
import time

import pytest
from fastapi.testclient import TestClient

from ex3_studio.book.book import Book
from ex3_studio.expand.start import NewBook
from ex3_studio.studio.people import People
from ex3_studio.studio.studio import Studio
from ex3_ui.api.book import CHANGES
from ex3_ui.server import application
from tests.support import add_scene, ex3, type_in

PASSWORD = "a long password"
METHODS = "GET", "POST", "PUT", "DELETE", "HEAD", "OPTIONS"


@pytest.fixture
def studio(home, host):
    for name in ("Tides", "Zanzibar"):
        NewBook(title=name).create(home.books / name)
        with Book.open(home.books / name) as book:
            scene = add_scene(book, f"The {name.lower()} words.")
            type_in(book, scene, "Private note.", "notes")
    with Studio(home, host) as running:
        running.people.set_owner("Olive", PASSWORD)
        yield running


@pytest.fixture
def app(studio):
    with application(studio, exposed=True) as made:
        yield made


def visitor(app, studio=None, role=None):
    client = TestClient(app, base_url="https://studio.example", follow_redirects=False)
    if role:
        token = studio.people.invite(role, "Tides", role, studio.library.begun("Tides"))
        client.post("/api/join", json={"token": token, "password": PASSWORD}).raise_for_status()
    return client


def templates(routes, prefix=""):
    """Of the routes, and of those in mounted apps and included routers."""
    for route in routes:
        path = prefix + getattr(route, "path", "")
        if router := getattr(route, "original_router", None):
            yield from templates(router.routes, prefix + route.include_context.prefix)
        elif inner := getattr(route, "routes", None):
            yield from templates(inner, path)
        else:
            yield path + ("/{file}" if hasattr(route, "routes") else "")


def every_request(app, book):
    paths = set(templates(app.routes))
    assert {"/api/books/{name}/export", "/gradio_api/queue/join", "/config"} <= paths
    values = {"name": book, "node": "n2", "changeset": "1", "file": "main.js"}
    for path in sorted(paths):
        for operation in [each.__name__ for each in CHANGES] if "{operation}" in path else [""]:
            known = values | {"operation": operation}
            filled = re.sub(r"{(\w+)[^}]*}", lambda f, known=known: known.get(f[1], "x"), path)
            yield from ((method, filled) for method in METHODS)


def answered(client, app, book):
    """The requests that get past the guard, with what they are told."""
    found = {}
    query = {"find": "note", "extension": ".md", "book": book}
    for method, path in every_request(app, book):
        if (method, path) not in (("GET", "/api/books/Tides/events"), ("POST", "/api/sign-out")):
            response = client.request(method, path, params=query, json={})
            found[method, path] = response.status_code, response.text
    assert not [
        key for key, (_, text) in found.items() if re.search("zanzibar words|Private note", text)
    ]
    return {key: text for key, (status, text) in found.items() if status not in (401, 403)}


def test_a_stranger_gets_only_the_form(app):
    assert answered(visitor(app), app, "Zanzibar").keys() == {
        ("GET", "/join"), ("POST", "/api/join"), ("POST", "/api/sign-in"),
    }  # fmt: skip


@pytest.mark.parametrize("role", ["reader", "editor", "author"])
def test_a_guest_reaches_no_other_book_and_nothing_of_the_owners(app, studio, role):
    found = answered(visitor(app, studio, role), app, "Zanzibar")
    assert {path for _, path in found} == {
        "/", "/desk", "/guest", "/join", "/manifest.json", "/ex3/main.js",
        "/api/join", "/api/sign-in", "/api/me", "/api/library",
    }  # fmt: skip
    assert "Zanzibar" not in "".join(found.values())
    assert "gradio" not in found["GET", "/"]


@pytest.mark.parametrize(
    ("role", "expected"),
    [
        ("reader", "presence"),
        (
            "editor",
            "presence start stop review insights/start insights/stop change/comment change/reply "
            "change/resolve change/suggest_prose change/suggest_outline change/withdraw",
        ),
    ],
)
def test_a_reader_changes_nothing_and_an_editor_only_suggests(app, studio, role, expected):
    client, prefix = visitor(app, studio, role), "/api/books/Tides/"
    found, version = answered(client, app, "Tides"), studio.desk("Tides").book.version
    sent = {
        path.removeprefix(prefix) for method, path in found if method != "GET" and prefix in path
    }
    assert sent == set(expected.split())
    assert "tides words" in found["GET", f"{prefix}nodes/n2"]
    assert client.post(f"{prefix}start", json={"action": "advance"}).status_code in (400, 403)
    assert studio.desk("Tides").book.version == version


def test_an_author_writes_under_their_name_but_picks_no_style_and_no_download(app, studio):
    client, prefix = visitor(app, studio, "author"), "/api/books/Tides/"
    typed = {"node_id": "n2", "field": "title", "value": "Low water", "bases": [""]}
    client.post(f"{prefix}change/save", json=typed).raise_for_status()
    assert client.get(f"{prefix}nodes/n2/versions").json()[0]["who"] == "author"
    for task in ({"action": "write", "node": "n2", "adapter": "Wells"}, {"action": "check"}):
        assert "owner" in client.post(f"{prefix}start", json=task).json()["error"]
    assert "owner" in client.post(f"{prefix}insights/start").json()["error"]


def test_access_ends_when_it_is_revoked_even_from_the_command_line(app, studio):
    client = visitor(app, studio, "editor")
    assert client.get("/api/books/Tides/outline").status_code == 200
    assert ex3("people", "revoke", "Editor").returncode == 0
    assert client.get("/api/books/Tides/outline").status_code == 401


def test_a_new_book_of_the_same_name_is_not_the_one_that_was_shared(app, studio, home):
    client = visitor(app, studio, "reader")
    shutil.rmtree(home.books / "Tides")
    NewBook().create(home.books / "Tides")
    assert client.get("/api/books/Tides/outline").status_code == 403


def test_guessing_is_limited_and_no_secret_is_stored(app, studio, home):
    client = visitor(app)

    def sign_in(password):
        return client.post("/api/sign-in", json={"name": " olive", "password": password})

    cookie = sign_in(PASSWORD).headers["set-cookie"]
    assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(cookie.split("; "))
    stored = home.people.read_text()
    assert ("$argon2id$" in stored, PASSWORD in stored, cookie[12:40] in stored) == (
        True,
        False,
        False,
    )
    assert sys.platform == "win32" or home.people.stat().st_mode & 0o077 == 0
    codes = [sign_in(password).status_code for password in ["wrong"] * 5 + [PASSWORD]]
    assert codes == [400] * 5 + [429]


def test_an_invitation_works_once_and_not_after_a_week(app, studio, monkeypatch):
    def join(token):
        return (
            visitor(app).post("/api/join", json={"token": token, "password": PASSWORD}).status_code
        )

    first, late = (studio.people.invite(name, "Tides", "reader", 0) for name in ("Ann", "Bo"))
    assert [join(first), join(first)] == [200, 400]
    later = time.time() + 8 * 86_400
    monkeypatch.setattr(time, "time", lambda: later)
    assert join(late) == 400


@pytest.mark.parametrize("harm", [lambda file: file.unlink(), lambda file: file.write_text("{")])
def test_losing_the_list_of_people_lets_nobody_in(app, home, harm):
    harm(home.people)
    client = TestClient(app, base_url="http://127.0.0.1")
    assert client.get("/api/library").status_code in (401, 503)


def test_the_studio_does_not_listen_beyond_loopback_without_sign_in(home):
    ended = ex3("serve", "--host", "0.0.0.0", "--no-browser")
    assert (ended.returncode, "without sign-in" in ended.stderr) == (1, True)
    assert People(home.people).everyone == []
