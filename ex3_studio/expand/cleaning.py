"""Takes out of a model's prose what is not the story."""

import re

from rapidfuzz.distance import Hamming

from ex3_models.words import CLOSERS
from ex3_studio.book.records import Form
from ex3_studio.book.state import State
from ex3_studio.extract.proper_names import proper_names
from ex3_studio.formats.screenplay import elements, is_heading

_REASONING = re.compile(r"<think>.*?(</think>|\Z)|\A.*</think>", re.DOTALL)
_ASIDE = re.compile(
    r"""[\W_]*(
        (title|scene|chapter|part|act|note|word\ count|summary|setting)
        \ ?(\d+|[ivx]+|one|two)?\W*[:：]
      | (scene|chapter|part|act)\ (\d+|[ivx]+|one|two|three)\W*$
      | (the\ end|end\ of\ (the\ )?(scene|chapter).*|to\ be\ continued|fade\ (in|out|to\ black))\W*$
      | (int|ext)\.\ .*
      | 第.{1,4}[章场場幕]([:：\s]|$) | (标题|標題|场景|場景|字数|字數)[:：] | 全文完 | 未完待续
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_TALK_OF_THE_TASK = re.compile(
    r"(sure|certainly|of course|okay|here is|here['’]s|i hope|let me know)\b"
    r".*\b(scene|story|novel|draft|prose)\b"
    r"|(in )?(this|the( next| final| opening)?) scene (ends|shows|sets|begins|opens|is set|,)"
    r"|(好的|以下是|下面是).*(正文|场景|小说)",
    re.IGNORECASE,
)
_SIGN_OFF = re.compile(r"(?<=[.!?]) The [Ee]nd\.$")
_SHORT_LINE = 25
_FINISHED = re.compile(rf"[.!?…。！？—,:;，：-][{CLOSERS}]*$")


def _is_aside(line: str) -> bool:
    return bool(_ASIDE.match(line) or _TALK_OF_THE_TASK.match(line))


def clean_prose(reply: str, form: Form = "prose") -> str:
    """Paragraphs of story, a blank line between them. The last may be unfinished."""
    lines = [line.strip() for line in _REASONING.sub("", reply).splitlines() if line.strip()]
    if form == "screenplay":
        kept = (line for line in lines if is_heading(line) or not _is_aside(line))
        told = list(map(str, elements(kept)))
        # A model loops on a line. A short one, such as "No.", may well be meant twice.
        fresh = (
            line
            for at, line in enumerate(told)
            if line not in told[:at] or (len(line) < _SHORT_LINE and line != told[at - 1])
        )
        return "\n\n".join(fresh)
    story = []
    for number, line in enumerate(lines, 1):
        heading = line.startswith(("#", "**", "```")) or (
            number < len(lines) and len(line) < 60 and not _FINISHED.search(line)
        )
        if not (heading or _is_aside(line)):
            story.append(_SIGN_OFF.sub("", line))
    return "\n\n".join(story)


def _is_a_slip(word: str, name: str) -> bool:
    short, long = sorted((word, name), key=len)
    if len(short) < 4 or name[0] != word[0]:
        return False
    if len(short) < len(long):  # "Hanna" for "Hannah"; but "Bells" are a family.
        return long[:-1] == short and long[-1] != "s"
    return Hamming.distance(name, word) == 1 and (name[1] == word[1] or len(word) > 5)


def respelt(prose: str, state: State, meant: str) -> str:
    """A small model slips by a letter on a rare name: "Ilsa" for "Ilse". Names in `meant` stay."""
    people = (entity for entity in state.cast.entities if entity.kind == "character")
    known = {part for entity in people for name in entity.names for part in name.split()}
    for word in {word for name in proper_names(prose) for word in name.split()} - known:
        near = [name for name in known if _is_a_slip(word, name)]
        if len(near) == 1 and not (word in meant or state.cast.called(word)):
            prose = re.sub(rf"\b{re.escape(word)}\b", near[0].replace("\\", ""), prose)
    return prose
