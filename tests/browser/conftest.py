"""A real Chromium on a real server. Every test also shows that nothing left the machine."""

from threading import Thread

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.chromium import launch_options
from ex3_studio.expand.start import NewBook
from ex3_studio.studio.studio import Studio
from ex3_ui.server import application, listen, web_server
from tests.support import PREMISE


@pytest.fixture(scope="package")
def browser():
    if not launch_options()["executable_path"]:
        pytest.skip("Chromium is not on PATH, and EX3_CHROMIUM does not name it")
    expect.set_options(timeout=15_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**launch_options())


@pytest.fixture
def studio(home, host):
    with Studio(home, host) as running:
        yield running


@pytest.fixture
def address(studio):
    with listen("127.0.0.1", 0) as listener, application(studio) as app:
        server = web_server(app)
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture
def new_page(browser, address):
    """Each is in a browser of its own."""
    contexts, requests, faults = [], [], []

    def make():
        context = browser.new_context(base_url=address, viewport={"width": 1440, "height": 900})
        context.set_default_timeout(15_000)
        context.on("request", lambda request: requests.append(request.url))
        context.on("weberror", lambda error: faults.append(error.error))
        context.on(
            "console", lambda line: "Content Security" in line.text and faults.append(line.text)
        )
        contexts.append(context)
        return context.new_page()

    yield make
    for context in contexts:
        context.close()
    assert [url for url in requests if not url.startswith((address, "data:", "blob:"))] == []
    assert faults == []


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def book(studio):
    NewBook(PREMISE, words=400, chapters=2, scenes=2).create(studio.home.books / "Tides")
    return studio.desk("Tides").book
