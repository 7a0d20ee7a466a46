"""What a single line could be, read by itself: a numbered heading, a named one, a title, prose."""

import re
import unicodedata
from dataclasses import dataclass

from ex3_models.words import CLOSERS, HAN, count_words, has_han
from ex3_studio.formats.numerals import CHINESE, ROMAN, SPELT, value_of
from ex3_studio.text import FUNCTION_WORDS

CHAPTER = "chapter"
PART_WORDS = ("volume", "book", "part", "act", "卷", "部", "篇", "集", "幕")
_SYNONYMS = {"chap": CHAPTER, "ch": CHAPTER, "vol": "volume", "pt": "part"}
_SYNONYMS |= dict.fromkeys("章回", CHAPTER)
_LONGEST = 400

_NUMBER = rf"(?:(?P<digits>\d{{1,4}})(?:st|nd|rd|th)?|(?P<spelt>{SPELT})|(?P<roman>{ROMAN}))"
_REST = r"(?![\w'’,])(?P<mark>\s*[^\w\s\"'“‘(\[]*)\s*(?P<title>.*)"
_KNOWN = "chapter|chap|ch|volume|vol|book|part|pt"
_SHAPES = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?P<word>{_KNOWN})[\s.:_-]*(?:the |no\.? ?|#)?{_NUMBER}{_REST}",
        rf"(?:the )?{_NUMBER} (?P<word>chapter|volume|book|part){_REST}",
        rf"(?P<prefix>[^。，！？：“”「」]{{0,10}}?[\s\W])?第\s*(?:(?P<digits>\d{{1,4}})|(?P<han>{CHINESE}))\s*(?P<word>[章回节節卷部篇集幕话話])分?(?P<mark>[\s\W]*)(?P<title>.*)",
        rf"(?P<word>[卷篇章])之?(?:(?P<digits>\d{{1,4}})|(?P<han>{CHINESE}))(?P<mark>[\s\W]+|$)(?P<title>.*)",
        rf"(?P<han>{CHINESE})(?P<mark>[\s、.)】:]+|$)(?P<title>.*)",
        rf"{_NUMBER}{_REST}",
        rf"(?P<word>[a-z]{{3,12}}) (?:the )?{_NUMBER}{_REST}",
    )
]
_ENDS_SENTENCE = re.compile(rf"[.!?…。！？][{CLOSERS}]*$|[”\"」』’]$")
_NAMED = re.compile(
    r"(the |an? |first |second )?(prolog(ue)?|epilog(ue)?|interlude|prelude|coda|intermission)\b"
    r"|(序章|序幕|楔子|引子|尾声|尾聲|终章|終章|番外)",
    re.IGNORECASE,
)
_CONTENTS = re.compile(r"((table of )?contents|目\s*[录錄次])\W*$", re.IGNORECASE)
_MATTER = re.compile(
    r"(the |an? )?((author|editor|translator|transcriber|publisher)['’]?s['’]? )?"
    r"(preface|foreword|introduction|afterword|dedication|acknowledge?ments?|about the author|"
    r"copyright|licen[cs]e|glossary|bibliography|index|colophon|(foot|end)?notes?|title page|"
    r"(list of )?illustrations|appendix( \w{1,4})?|also by .{1,40})(\W*$| to .{1,40}$|:)"
    r"|(前言|序言?|自序|后记|後記|跋|附[录錄]|致[谢謝]|版[权權].{0,4}|(内容|內容|作者)[简簡]介)(\W|$)",
    re.IGNORECASE,
)
_CREDIT = re.compile(
    r"^\W*(?i:by) [A-Z][^\s]*( [A-Z&v][^\s]*){0,5}$|^(作者|译者|譯者)[:：]|^.{2,12}\s著$|"
    r"(?i:^\W*(illustrat(ed|ions?) by|produced by|e-?text prepared|transcriber|copyright\b|©)|"
    r"^(title|author|year):|project gutenberg|this e-?text was|^about [\d,]+ words$)"
)


@dataclass(frozen=True)
class Label:
    series: str
    """Its word, such as "chapter"; for a bare number, how that is spelt."""
    number: int
    title: str
    doubtful: bool
    """It could as well be a sentence."""
    prefix: str = ""

    @property
    def is_known(self) -> bool:
        return self.series in (CHAPTER, *PART_WORDS)

    @property
    def is_bare(self) -> bool:
        return self.series.startswith("#")


def _tidy(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text).replace("\u2060", "").split())
    text = re.sub(r"^(?:[A-Za-z] ){3,}[A-Za-z]\b", lambda spaced: spaced[0].replace(" ", ""), text)
    return text.strip(" *#=~_-–—[]<>【】§").removeprefix("(")


def label_of(text: str) -> Label | None:
    if len(text) > _LONGEST:
        return None
    line = _tidy(text)
    found = next(filter(None, (shape.fullmatch(line) for shape in _SHAPES)), None)
    if not found:
        return None
    groups = {name: value for name, value in found.groupdict().items() if value}
    spelling = next(name for name in ("digits", "spelt", "roman", "han") if name in groups)
    word, title = groups.get("word", "").lower(), groups.get("title", "")
    series = _SYNONYMS.get(word, word) or f"#{spelling}"
    doubtful = bool(title) and not is_title(title, loosely=True)
    label = Label(series, value_of(groups[spelling]), title, doubtful, groups.get("prefix", ""))
    runs_on = doubtful or title[:1].islower()
    if runs_on and not (groups.get("mark", "").strip() or (has_han(title) and "mark" in groups)):
        return None  # "Chapter 3 was the hardest."
    if not label.is_known and (word in FUNCTION_WORDS or (doubtful and count_words(title) > 14)):
        return None
    return label


def is_title(text: str, loosely: bool = False) -> bool:
    """Short, and not a sentence. `loosely`: after a number, where a title may run long."""
    if len(text) > (_LONGEST if loosely else 90) or not re.search(r"\w", text):
        return False
    if has_han(text):
        short = len(re.findall(f"[{HAN}]", text)) <= (40 if loosely else 24)
        return short and not re.search("[。：；，:,”」]$|。", text)
    words = re.findall(r"[^\W\d_][\w'’]*", text)
    capitals = all(word[0].isupper() for word in words if word.lower() not in FUNCTION_WORDS)
    if _ENDS_SENTENCE.search(text):
        spoken = text[0] in "\"“'‘" and not loosely
        return capitals and not spoken and (loosely or len(words) > 1 or text.isupper())
    return text[-1] not in ",;:—-]" and text[0] != "[" and (loosely or not text[0].islower())


def is_prose(text: str) -> bool:
    return len(text) > _LONGEST or (not is_title(text) and bool(re.search(r"[.!?…。！？]", text)))


def is_named_chapter(text: str) -> bool:
    return bool(len(text) < 90 and _NAMED.match(line := _tidy(text)) and _is_heading(line, _NAMED))


def is_contents(text: str) -> bool:
    return len(text) < 30 and bool(_CONTENTS.match(_tidy(text)))


def is_matter_heading(text: str) -> bool:
    named = len(text) < 90 and _MATTER.match(line := _tidy(text)) and _is_heading(line, _MATTER)
    return bool(named) or is_contents(text)


def _is_heading(line: str, name: re.Pattern[str]) -> bool:
    rest = name.sub("", line, count=1).strip(" .:—–-")
    return not rest or is_title(rest)


def is_credit(text: str) -> bool:
    """A byline, or a printer's or transcriber's note."""
    return len(text) < 2 * _LONGEST and bool(_CREDIT.search(text))
