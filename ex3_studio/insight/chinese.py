"""Words and people's names in Chinese, which has neither spaces nor capitals to find them by."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from ex3_models.words import HAN
from ex3_studio.book.aliases import Usage
from ex3_studio.book.names import TWO_CHARACTER_SURNAMES, parse

_MANNER = (
    "(?:[大又便却就忙急连]?[笑怒喜惊叹骂喝叫问答说谓奏告哭谢]|低声|高声|厉声|冷冷地|连忙|又|便)?"
)
_SPEECH = re.compile(f'(?<![{HAN}])([{HAN}]{{2,4}}?){_MANNER}[曰道说问][：:，,]?[“「『"]')
_TRAILING_VERB = re.compile("(?<=..)[曰道说问]$")
_NO_NAME = re.compile("[众那这此一两几各我你他她其又便却就都只忙遂乃因忽]|诸(?!葛)|左右|心中")
_INTRODUCED = re.compile(
    f"姓([{HAN}]{{1,2}})，?(?:单|双)?名([{HAN}]{{1,2}})，(?:表)?字([{HAN}]{{2}})"
    f"|([{HAN}]{{2,3}})，(?:表)?字([{HAN}]{{2}})(?![{HAN}])"
)
_SPEECHES_THAT_TELL = 3
_MANY = 20
_COMMON_SURNAMES = 100


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")


def _simplified(text: str) -> str:
    """jieba's dictionary is in simplified characters. The length is kept, so offsets carry over."""
    plain: str = _converter().convert(text)
    return plain if len(plain) == len(text) else text


@lru_cache(maxsize=512)
def tagged(text: str) -> tuple[tuple[str, str, str], ...]:
    """Each word as it is written, simplified, and its part of speech."""
    import rjieba

    words, at = [], 0
    for word, tag in rjieba.tag(_simplified(text)):
        words.append((text[at : at + len(word)], word, tag))
        at += len(word)
    return tuple(words)


@cache
def _surnames() -> list[str]:
    """The commonest first."""
    from faker.providers.person.zh_CN import Provider

    return list(Provider.last_names)


def _has_surname(name: str, among: int | None = None) -> bool:
    return name[0] in _surnames()[:among] or bool(TWO_CHARACTER_SURNAMES.match(name))


def _could_be_a_name(word: str) -> bool:
    """A speaker's place may hold "then he" as well as a name."""
    grammatical = any(tag[0] in "dcpruv" for _, _, tag in tagged(word))
    return not _NO_NAME.match(word) and (_has_surname(word) or not grammatical)


def people_in(texts: Iterable[str]) -> Usage:
    """Those whom jieba takes for people, or who keep speaking, each as the text writes the name."""
    named, spoke, written = Counter[str](), Counter[str](), dict[str, str]()
    plains, styles = [], []
    for text in texts:
        plains.append(plain := _simplified(text))
        for as_written, word, tag in tagged(text):
            if tag.startswith("nr") and 1 < len(name := _TRAILING_VERB.sub("", word)) < 5:
                named[name] += 1
                written.setdefault(name, as_written[: len(name)])
        for found in _SPEECH.finditer(plain):
            spoke[found[1]] += 1
            written.setdefault(found[1], text[found.start(1) : found.end(1)])
        for found in _INTRODUCED.finditer(plain):
            pieces = [text[found.start(n) : found.end(n)] for n in range(1, 6)]
            name, style = pieces[0] + pieces[1] + pieces[3], pieces[2] + pieces[4]
            styles.append((name, style))
            written |= {_simplified(name): name, _simplified(style): style}
    whole = "\n".join(plains)
    introduced = {_simplified(name) for pair in styles for name in pair}
    counts = {
        name: whole.count(name)
        for name in written
        if (named[name] > 1 or spoke[name] or name in introduced)
        and not TWO_CHARACTER_SURNAMES.fullmatch(name)
    }

    def is_person(name: str) -> bool:
        speaks = spoke[name] >= max(_SPEECHES_THAT_TELL, counts[name] / 30)
        silent = counts[name] >= _MANY and not spoke[name]
        looks_it = _has_surname(name) and named[name] >= counts[name] / 2 and not silent
        if parse(name).title and not _has_surname(name, _COMMON_SURNAMES):
            return False
        return name in introduced or looks_it or (speaks and _could_be_a_name(name))

    people = set(filter(is_person, counts))

    def is_run_together(name: str) -> bool:
        """jieba may join a name to the character after it or before it: 孔明笑, 闻玄德."""
        surnamed = _has_surname(name, _COMMON_SURNAMES) and not _has_surname(
            name[1:], _COMMON_SURNAMES
        )
        inner = [name[:2], name[:3], *([] if surnamed else [name[1:]])]
        return any(part in people and counts[part] > 3 * counts[name] for part in inner)

    people -= {name for name in people - introduced if is_run_together(name)}
    usage = Usage(Counter({written[name]: counts[name] for name in people}))
    usage.styles.update(
        (name, style) for name, style in styles if {name, style} <= usage.names.keys()
    )
    return usage
