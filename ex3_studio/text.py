"""Plain text: reading it from bytes, and comparing two pieces of it by their words."""

import re
import unicodedata
from functools import cache

from charset_normalizer import from_bytes

from ex3_models.errors import UserError
from ex3_models.words import HAN

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "gb18030", "big5"]

FUNCTION_WORDS = frozenset(
    """a about above across after again against ah alas all almost alone along already also
    although always am amid among an and another any anybody anyone anything anyway are around
    as at away back be because been before behind being below beneath beside besides between
    beyond both but by can cannot come could dear despite did do does done down during each
    either else enough even ever every everybody everyone everything except far few first for
    from get give go good had has have he hello hence her here hers herself hey hi him himself
    his how however i if in indeed inside instead into is it its itself just last later let like
    listen look many maybe me meanwhile might more most much must my myself near neither never
    next no nobody none nor not nothing now o of off often oh ok okay on once one only onto or
    other our ours out outside over perhaps please poor quite rather said say see shall she
    should since so some somebody somehow someone something sometimes soon sorry still such sure
    take tell than thank thanks that the their them themselves then there therefore these they
    this those though three through thus till to today together tomorrow tonight too toward
    towards two under unless until up upon us very wait was we well were what whatever when
    whenever where whether which while who whoever whom whose why will with within without would
    yeah yes yesterday yet you your yours""".split()  # noqa: SIM905
)
_TERM = re.compile(f"(?=([{HAN}]{{2}}))|([^\\W_{HAN}]+)")
_ENDING = re.compile(r"(?<=\w{3})(ing|ed|es|s|ly|e)$")


def decode(data: bytes, name: str) -> str:
    match = from_bytes(data, cp_isolation=_ENCODINGS).best()
    if match is None:
        raise UserError(f"{name} is not readable text; save it again as UTF-8.")
    return with_plain_line_ends(str(match))


def with_plain_line_ends(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)


@cache
def _plain(character: str) -> str:
    return {"’": "'", "\xa0": " "}.get(character) or unicodedata.normalize("NFD", character)[0]


def unaccented(text: str) -> str:
    """`text` without accents or unbreakable spaces, and of the same length: offsets carry over."""
    return re.sub("[À-ɏḀ-ỿ’\xa0]", lambda found: _plain(found[0]), text)


def terms(text: str) -> set[str]:
    """The stems of the words that carry meaning; for Chinese, each pair of characters."""
    found = (pair or word for pair, word in _TERM.findall(unaccented(text).lower()))
    return {_ENDING.sub("", word) for word in found if word[1:] and word not in FUNCTION_WORDS}


def likeness(one: str, other: str) -> float:
    """The share of their terms that two texts have in common."""
    ours, theirs = terms(one), terms(other)
    return len(ours & theirs) / len(ours | theirs) if ours or theirs else 1.0
