from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from ex3_models.download import download
from ex3_models.errors import UserError

BODY = bytes(range(256)) * 16_384


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        resumed = "Range" in self.headers and self.headers["If-Range"] == server.etag
        start = int(self.headers["Range"][6:-1]) if resumed else 0
        server.starts.append(start)
        self.send_response(206 if resumed else 200)
        self.send_header("ETag", server.etag)
        self.send_header("Content-Length", str(len(server.body) - start))
        self.end_headers()
        self.wfile.write(server.body[start : server.breaks_at])

    def log_message(self, *_):
        pass


@pytest.fixture
def broken_off(tmp_path):
    """A server whose first answer stopped short, and a way to ask it again."""
    with HTTPServer(("127.0.0.1", 0), Files) as server:
        server.body, server.etag, server.breaks_at, server.starts = BODY, '"1"', 3_000_000, []
        Thread(target=server.serve_forever, daemon=True).start()

        def fetch():
            return list(download(f"http://127.0.0.1:{server.server_port}/", tmp_path / "m", {}))

        with pytest.raises(UserError, match="broke off"):
            fetch()
        assert not (tmp_path / "m").exists()
        server.breaks_at = None
        yield server, fetch
        server.shutdown()


def test_a_download_carries_on_where_it_broke_off(broken_off, tmp_path):
    server, fetch = broken_off
    last = fetch()[-1]
    assert server.starts[1] > 2_000_000
    assert last.done == last.total == len(BODY)
    assert (tmp_path / "m").read_bytes() == BODY


def test_a_file_that_changed_meanwhile_starts_again(broken_off, tmp_path):
    server, fetch = broken_off
    server.body, server.etag = BODY[::-1], '"2"'
    fetch()
    assert (tmp_path / "m").read_bytes() == BODY[::-1]
