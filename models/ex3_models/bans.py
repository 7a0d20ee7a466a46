"""Watches a reply for banned phrases, and says how much of it can no longer become one."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ex3_models.words import LETTER

_START = re.compile(f"(?<!{LETTER})(?<!{LETTER}')\\S")
_LETTER = re.compile(LETTER)


def _plain(text: str) -> str:
    """Of the same length."""
    return "".join(each.lower()[0] for each in text).replace("’", "'")


@lru_cache(maxsize=8)
def _table(phrases: tuple[str, ...]) -> tuple[frozenset[str], frozenset[str]]:
    whole = frozenset(filter(None, (_plain(" ".join(phrase.split())) for phrase in phrases)))
    return whole, frozenset(each[:end] for each in whole for end in range(1, len(each) + 1))


def _is_quoted(before: str) -> bool:
    line = before.rpartition("\n")[2]
    return (sum(map(line.count, '"“”「」')) % 2) == 1


class Bans:
    def __init__(self, anywhere: Sequence[str], unquoted: Sequence[str]) -> None:
        self._tables = _table(tuple(anywhere)), _table(tuple(unquoted))
        self._longest = max(map(len, (*anywhere, *unquoted)), default=0)

    def scan(self, text: str, start: int) -> tuple[range | None, int]:
        """From `start` on: the first banned phrase, if any; and where one may yet start.

        One that began before `start` counts from there: backing up can bring it about.
        """
        for at, (whole, beginnings) in self._places(text, max(start - self._longest, 0)):
            rest = _plain(text[at:])
            for end in range(1, len(rest) + 1):
                if rest[:end] not in beginnings:
                    break
                # The phrase is whole only once it is seen not to be the start of a longer word.
                ended = not _LETTER.match(rest, end - 1) or (
                    rest[end:] and not _LETTER.match(rest, end)
                )
                if ended and at + end > start and rest[:end] in whole:
                    return range(max(at, start), at + end), start
            else:
                return None, max(at, start)
        return None, len(text)

    def _places(
        self, text: str, start: int
    ) -> Iterator[tuple[int, tuple[frozenset[str], frozenset[str]]]]:
        anywhere, unquoted = self._tables
        for at in range(start, len(text)):
            if _START.match(text, at) or not (text[at].isspace() or _LETTER.match(text, at)):
                yield at, anywhere
                if unquoted[0] and not _is_quoted(text[:at]):
                    yield at, unquoted
