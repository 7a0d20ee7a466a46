"""Costly results, kept in a book's cache folder under a digest of what they came from."""

import sqlite3
import struct
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from pathlib import Path

from ex3_models.progress import Progress
from ex3_studio.book.records import digest

_SCHEMA = "CREATE TABLE IF NOT EXISTS results (key TEXT PRIMARY KEY, value BLOB)"
_KEYS_A_QUERY = 500
_AT_A_TIME = 128


class Cache:
    def __init__(self, book: Path, name: str) -> None:
        self._file = book / "cache" / f"{name}.sqlite"

    def known(self, keys: Sequence[str]) -> dict[str, bytes]:
        found: dict[str, bytes] = {}
        with closing(self._open()) as cache:
            for at in range(0, len(keys), _KEYS_A_QUERY):
                some = keys[at : at + _KEYS_A_QUERY]
                marks = ",".join("?" * len(some))
                found.update(cache.execute(f"SELECT * FROM results WHERE key IN ({marks})", some))
        return found

    def put(self, results: dict[str, bytes]) -> dict[str, bytes]:
        with closing(self._open()) as cache, suppress(sqlite3.OperationalError), cache:
            cache.executemany("INSERT OR REPLACE INTO results VALUES (?, ?)", results.items())
        return results

    def through[Item](
        self, label: str, items: Sequence[Item], work: Callable[[Sequence[Item]], Sequence[float]]
    ) -> Generator[Progress, None, list[float]]:
        """A number for each item. Those not known are worked out, and kept, a few at a time."""
        keys = [digest(str(item)) for item in items]
        known = self.known(keys)
        missing = list(
            {k: item for k, item in zip(keys, items, strict=True) if k not in known}.items()
        )
        for at in range(0, len(missing), _AT_A_TIME):
            yield Progress(label, at, len(missing))
            some = dict(missing[at : at + _AT_A_TIME])
            results = (struct.pack("d", number) for number in work(list(some.values())))
            known |= self.put(dict(zip(some, results, strict=True)))
        return [struct.unpack("d", known[key])[0] for key in keys]

    def _open(self) -> sqlite3.Connection:
        """The cache may be deleted at any time. One that cannot be used is done without."""
        linked = self._file.is_symlink() or self._file.parent.is_symlink()
        with suppress(OSError, sqlite3.DatabaseError):
            self._file.parent.mkdir(exist_ok=True)
            cache = sqlite3.connect(":memory:" if linked else self._file)
            cache.execute(_SCHEMA)
            return cache
        cache = sqlite3.connect(":memory:")
        cache.execute(_SCHEMA)
        return cache
