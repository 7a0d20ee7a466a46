"""Numbers as headings spell them."""

import re

_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_ODD_ORDINALS = {
    "first": 1,
    "second": 2,
    "third": 3,
    "fifth": 5,
    "eighth": 8,
    "ninth": 9,
    "twelfth": 12,
}
_CARDINALS = {word: value for value, word in enumerate(_UNITS)}
_CARDINALS |= {word: 20 + 10 * index for index, word in enumerate(_TENS)} | {"hundred": 100}
_WORDS = (
    _CARDINALS | {re.sub("y$", "ie", w) + "th": v for w, v in _CARDINALS.items()} | _ODD_ORDINALS
)
_ROMAN = dict(zip("ivxlcdm", (1, 5, 10, 50, 100, 500, 1000), strict=True))
_HAN_DIGITS = {
    digit: value
    for value, forms in enumerate(
        ("零〇○O", "一壹", "二两兩贰貳", "三叁參", "四肆", "五伍", "六陆陸", "七柒", "八捌", "九玖")
    )
    for digit in forms
}
_HAN_UNITS = {"十": 10, "拾": 10, "百": 100, "佰": 100, "千": 1000, "仟": 1000}

_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
# The flags hold where a pattern ignores case, in which "ı" would pass for "i", and "o" for "O".
SPELT = rf"(?a:{_WORD})(?:[ \u2010\u2011-](?:and )?(?a:{_WORD})){{0,3}}"
ROMAN = r"(?a:(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?<=[ivxlc]))"
CHINESE = f"(?-i:[{''.join(_HAN_DIGITS)}{''.join(_HAN_UNITS)}廿卅]{{1,9}})"


def value_of(numeral: str) -> int:
    """`numeral` is digits, or matches one of the patterns above."""
    if numeral.isdecimal():
        return int(numeral)
    if re.fullmatch(CHINESE, numeral):
        return _chinese(numeral.replace("廿", "二十").replace("卅", "三十"))
    words = re.findall("[a-z]+", numeral.casefold())
    if words[0] in _WORDS:
        total = 0
        for word in words:
            value = _WORDS.get(word, 0)
            total = max(total, 1) * value if value == 100 else total + value
        return total
    values = [_ROMAN[letter] for letter in words[0]]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0], strict=True))


def _chinese(numeral: str) -> int:
    total = digits = 0  # Digits side by side count by place, as in 一二○.
    for character in numeral:
        if character in _HAN_UNITS:
            total, digits = total + (digits or 1) * _HAN_UNITS[character], 0
        else:
            digits = digits * 10 + _HAN_DIGITS[character]
    return total + digits
