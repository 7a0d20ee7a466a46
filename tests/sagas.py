"""Made-up books whose cast and arcs are known."""

from ex3_studio.book.book import Book
from ex3_studio.extract.arrival import Arrival

_EPISODES = (
    ("Tobias", "Ilse", "lighthouse", "lantern"),
    ("Henry", "Clara", "orchard", "cider"),
    ("Oswald", "Judith", "quarry", "granite"),
)


def _chapter(number, man, woman, place, thing):
    return (
        f"# Chapter {number}\n\n"
        f"On day {number} Maren came happily to the {place}, where {man} welcomed her with joy. "
        f"“What a wonderful {thing},” said Maren. “It is a lovely {place},” said {man}. "
        f"With a twinkle of delight, Maren and {woman} admired the beautiful {thing}. "
        f"“I love you both dearly,” said {woman}, and she smiled at {man}."
    )


def written(path, text):
    file = path.parent.parent / f"{path.name}.md"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, "utf-8")
    Arrival.of(file).create(path)
    return path


def saga(path, lengths):
    """Maren meets two new friends in each episode, which has so many chapters."""
    settings = [
        each for each, length in zip(_EPISODES, lengths, strict=False) for _ in range(length)
    ]
    return written(path, "\n\n".join(_chapter(n, *each) for n, each in enumerate(settings, 1)))


def episodes(path, lengths):
    return Book.open(saga(path, lengths))
