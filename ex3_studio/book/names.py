"""A name's title, parts and gender, and whether two names can be one person's.

They can if their genders and titles do not conflict, and one is among the forms of the other: its
parts, with or without the title, and the nicknames of its given name.
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from ex3_models.words import has_han
from ex3_studio.text import unaccented

Gender = Literal["male", "female"]

_MALE = """mr mister master sir lord king prince duke count baron earl emperor father brother
    uncle monsieur herr signor senor squire grandfather grandpa papa 先生 公子 老爷 老爺"""
_FEMALE = """mrs ms miss madam madame mademoiselle dame lady queen princess duchess countess
    baroness empress mother sister aunt frau signora senora widow mistress grandmother grandma
    granny mama 夫人 太太 小姐 姑娘"""
_NEUTRAL = """dr doctor captain capt colonel col major general admiral commander lieutenant lt
    sergeant sgt corporal professor prof reverend rev inspector detective officer agent judge
    mayor senator president governor chief bishop nurse cousin ambassador minister consul
    secretary constable sheriff marshal abbot vicar pastor saint
    将军 將軍 老师 老師 医生 醫生 师父 師父 船长 船長"""
TITLES: dict[str, Gender | None] = {
    **dict.fromkeys(_MALE.split(), "male"),
    **dict.fromkeys(_FEMALE.split(), "female"),
    **dict.fromkeys(_NEUTRAL.split()),
}
_SPELLINGS = {
    "mister": "mr", "doctor": "dr", "capt": "captain", "col": "colonel", "lt": "lieutenant",
    "sgt": "sergeant", "prof": "professor", "rev": "reverend",
}  # fmt: skip
# These go with any rank or kinship: Mr. Silver is Captain Silver, and Uncle Tobias is Mr. Voss.
_GENERAL_TITLES = {"", "mr", "ms", "uncle", "aunt", "cousin"}
_SOVEREIGN = {"king", "queen", "saint"}
_HAN_TITLE = re.compile(f"(.+?)({'|'.join(filter(has_han, TITLES))})?")
TWO_CHARACTER_SURNAMES = re.compile(
    "诸葛|諸葛|司马|司馬|欧阳|歐陽|上官|夏侯|东方|東方|公孙|公孫|慕容|令狐|皇甫|司徒"
)


@dataclass(frozen=True)
class Name:
    title: str
    parts: tuple[str, ...]
    """Without accents. A given name first and a family name last, if there are two or more."""
    gender: Gender | None

    @property
    def short_forms(self) -> tuple[str, ...]:
        """The parts that name the person by themselves."""
        if len(self.parts) < 2:
            return self.parts
        # One Chinese character is too common to be taken for a name.
        return tuple(part for part in (self.parts[0], self.parts[-1]) if len(part) > 1)


@lru_cache(maxsize=20_000)
def parse(written: str) -> Name:
    if has_han(written):
        return _parse_chinese(written)
    import nameparser  # Slow to import, and not needed to open a book.

    words = re.sub(r"^[Tt]he ", "", unaccented(written)).split()
    title = ""
    # nameparser will not commit to "Queen" or "Major" being a title. In a novel it is one.
    while words and (word := words[0].lower().rstrip(".")) in TITLES:
        title, words = _SPELLINGS.get(word, word), words[1:]
    parsed = nameparser.parse(" ".join(words))
    parts = tuple(filter(None, (parsed.given, *parsed.middle.split(), parsed.family)))
    parts = parts or tuple(words)
    # A lone name may be a surname, which says nothing of its bearer.
    by_name = given_names().get(parts[0]) if len(parts) > 1 else None
    return Name(title, parts, TITLES.get(title) or by_name)


def _parse_chinese(written: str) -> Name:
    found = _HAN_TITLE.fullmatch(written)
    name, title = (found[1], found[2] or "") if found else (written, "")
    if "·" in name:  # A foreign name, spelt by sound.
        return Name(title, tuple(name.split("·")), TITLES.get(title))
    if len(name) == 2 and name[0] in "老小阿":
        name = name[1:]
    cut = 2 if TWO_CHARACTER_SURNAMES.match(name) else 1
    parts = (name[cut:], name[:cut]) if 2 < len(name) <= cut + 2 else (name,)
    return Name(title, parts, TITLES.get(title))


@cache
def given_names() -> dict[str, Gender | None]:
    """English given names, with a gender where only one has the name."""
    from faker.providers.person.en import Provider

    male, female = set(Provider.first_names_male), set(Provider.first_names_female)
    return {
        **dict.fromkeys(male, "male"),
        **dict.fromkeys(female, "female"),
        **dict.fromkeys(male & female),
    }


@cache
def _nicknames() -> dict[str, set[str]]:
    """Both ways: a name's nicknames, and what a nickname is short for."""
    from nicknames import NickNamer

    namer = NickNamer()
    short, long = namer.nickname_lookup, namer.canonical_lookup
    return {name: short.get(name, set()) | long.get(name, set()) for name in (*short, *long)}


def _same_given_name(one: str, other: str) -> bool:
    one, other = one.lower().rstrip("."), other.lower().rstrip(".")
    initial = one[:1] == other[:1] and min(len(one), len(other)) == 1 and one.isascii()
    return one == other or initial or other in _nicknames().get(one, ())


def forms_of(name: Name) -> set[str]:
    """A name that this one refers to has one of these, in lower case, as a part or as its title."""
    parts = set(map(str.lower, name.parts))
    return parts | _nicknames().get(name.parts[0].lower(), set()) if parts else {name.title}


def conflict(one: Name, other: Name) -> bool:
    """Whether the names cannot belong to one person, whatever else they share."""
    if one.gender and other.gender and one.gender != other.gender:
        return True
    if one.title != other.title and not {one.title, other.title} & _GENERAL_TITLES:
        return True
    both_full = len(one.parts) > 1 and len(other.parts) > 1
    return both_full and not refers_to(one, other)


def refers_to(one: Name, other: Name) -> bool:
    """Whether the shorter of two names is a form of the longer."""
    short, full = sorted((one, other), key=lambda name: len(name.parts))
    if not short.parts:
        return short.title == full.title
    if len(short.parts) > 1:
        if set(short.parts) <= set(full.parts):  # John Silver, Long John, Long John Silver.
            return True
        same_family = short.parts[-1].lower() == full.parts[-1].lower()
        return same_family and _same_given_name(short.parts[0], full.parts[0])
    word = short.parts[0]
    wife = {short.title, full.title} == {"", "mrs"} and len(full.parts) == 1
    if wife and given_names().get(word) != "female":
        return False  # "Hall" by itself is Mr. Hall.
    if {short.title, full.title} & _SOVEREIGN and short.title not in ("", full.title):
        return False  # King George is not George Merry.
    if word.lower() in (part.lower() for part in full.parts):
        return True
    # After Mr. or Mrs. comes a surname, which has no nicknames; nor is Lady Catherine "Kitty".
    surname = any(n.title in ("mr", "mrs", "ms") and len(n.parts) == 1 for n in (short, full))
    grand = {short.title, full.title} & {"lady", "lord", "sir", *_SOVEREIGN}
    initial = len(full.parts[0].rstrip(".")) == 1
    return not (surname or grand or initial) and _same_given_name(word, full.parts[0])
