"""Made-up manuscripts, and short ways to say what a book holds."""

PARAGRAPHS = [
    "The tide came over the flats before dawn, and Maren Voss was there to write it down, as she "
    "had been every morning since the year in which the church went under.",
    "“You are *late*,” said Tobias, who had never in his life been on time for anything but the "
    "café, and he went on mending the net as though the matter were closed.",
    "She did not answer him. There was a line in the ledger that she had not written, and the ink "
    "of it was still wet enough to come away on the side of her thumb.",
]
PROSE = "\n\n".join(PARAGRAPHS)
CHINESE = "\n\n".join(
    ["天還沒亮，潮水就漫過了灘塗。林小雨坐在石階上，把水位記進那本舊帳簿裡，一如往常。"] * 4
)


def manuscript(*headings, prose=PROSE):
    return "\n\n".join(f"{heading}\n\n{prose}" for heading in headings)


def chapters_of(state):
    outline = state.outline
    return [(c.title, [state.text(s.id) for s in outline.children(c)]) for c in outline.chapters]


def kinds_of(state):
    """Parts and chapters, each as its initial and its depth."""
    nodes = (node for node in state.outline if node.kind in ("part", "chapter"))
    return " ".join(f"{node.kind[0]}{len(state.outline.path(node)) - 1}" for node in nodes)


def words_in(state):
    nodes = list(state.outline)[1:]
    return " ".join(f"{node.title} {state.text(node.id)}" for node in nodes).split()
