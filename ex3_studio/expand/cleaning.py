"""Takes out of a model's prose what is not the story."""

import re

from ex3_models.words import CLOSERS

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
_FINISHED = re.compile(rf"[.!?…。！？—,:;，：-][{CLOSERS}]*$")


def clean_prose(reply: str) -> str:
    """Paragraphs of story, a blank line between them. The last may be unfinished."""
    lines = [line.strip() for line in _REASONING.sub("", reply).splitlines() if line.strip()]
    story = []
    for number, line in enumerate(lines, 1):
        heading = line.startswith(("#", "**", "```")) or (
            number < len(lines) and len(line) < 60 and not _FINISHED.search(line)
        )
        if not (heading or _ASIDE.match(line) or _TALK_OF_THE_TASK.match(line)):
            story.append(line)
    return "\n\n".join(story)
