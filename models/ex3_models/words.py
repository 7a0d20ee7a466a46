"""Words and sentences in English and Chinese, counted the same way everywhere."""

import re

HAN = "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
LETTER = f"[^\\W_{HAN}]"
"""A letter or digit of a script that puts spaces between its words."""
CLOSERS = "\"'”’」』）)*_"

_HAN = re.compile(f"[{HAN}]")
# A word is a Chinese character, or a run of anything else that holds a letter or a digit.
WORD = re.compile(f"[{HAN}]|[^\\W_][^\\s{HAN}]*")
_ABBREVIATIONS = ("Mr", "Mrs", "Ms", "Dr", "St", "Mt", "Lt", "Sgt", "Capt", "Col", "Prof", "Rev")
_FULL_STOP = "".join(rf"(?<!\b{short})" for short in (*_ABBREVIATIONS, "[A-HJ-Z]")) + r"\."
_END = re.compile(
    rf"(?=[.!?…])(?:{_FULL_STOP}|[!?…])[{CLOSERS}]*(?=\s*\Z|\s*\n|\s+[^a-z\s])"
    rf"|[。！？]+[{CLOSERS}]*"
)


def count_words(text: str) -> int:
    return len(WORD.findall(text))


def has_han(text: str) -> bool:
    return _HAN.search(text) is not None


def sentences(text: str) -> list[str]:
    """The sentences of `text`, each exactly as it stands there."""
    found = []
    for line in text.splitlines():
        start = 0
        for end in _END.finditer(line):
            found.append(line[start : end.end()].strip())
            start = end.end()
        found.append(line[start:].strip())
    return [sentence for sentence in found if sentence]


def whole_sentences(text: str) -> str:
    """`text` up to its last sentence end that is not inside an open quotation."""
    for end in reversed(list(_END.finditer(text))):
        line = text[text.rfind("\n", 0, end.start()) + 1 : end.end()]
        opened = sum(map(line.count, "“「『")) - sum(map(line.count, "”」』"))
        if (opened + line.count('"')) % 2 == 0:
            return text[: end.end()]
    return ""
