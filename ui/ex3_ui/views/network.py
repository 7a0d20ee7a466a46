"""The cast's network as the page draws it, and the passages behind a link."""

from bisect import bisect_left
from collections import Counter
from math import sqrt
from typing import Any

from ex3_studio.book.records import ROOT
from ex3_studio.book.state import State
from ex3_studio.insight.comparing import MEASURES, PAPER
from ex3_studio.insight.conflicts import advice_for, next_unwritten
from ex3_studio.insight.network import Network, Pair, Unit
from ex3_studio.insight.survey import Survey
from ex3_studio.prompts.templates import phrase
from ex3_ui.views.graphs import canvas, drawn

SHOWN = 24
_LINKS_EACH = 4
_RADIUS = 420
_PASSAGES, _PASSAGE_SENTENCES = 30, 4


def _strongest(links: dict[Pair, int]) -> set[Pair]:
    """Each person's strongest few. With all of them, a novel's cast is a ball of wool."""
    ranked = sorted(links, key=lambda pair: -links[pair])
    return {pair for who in range(SHOWN) for pair in [p for p in ranked if who in p][:_LINKS_EACH]}


def _layout(network: Network) -> dict[int, Any]:
    """By the whole book, so that nobody moves with the slider."""
    import networkx

    links = {pair: len(units) for pair, units in network.shared.items() if pair[1] < SHOWN}
    graph: networkx.Graph[int] = networkx.complete_graph(min(len(network.people), SHOWN))
    networkx.set_edge_attributes(graph, 2.5, "weight")
    graph.add_weighted_edges_from((*pair, 1) for pair in _strongest(links))
    return dict(networkx.kamada_kawai_layout(graph, scale=_RADIUS))


def graph_view(survey: Survey, unit: Unit, chapters: int) -> dict[str, Any]:
    """As it stands after some chapters."""
    network, sentences = survey.networks[unit], survey.story.sentences
    end = bisect_left(sentences, chapters, key=lambda sentence: sentence.chapter)
    places, picture = _layout(network), canvas(directed=False)
    people = network.people[:SHOWN]
    mentions = [bisect_left(person.places, end) for person in people]
    for who, person in enumerate(people):
        x, y = places[who]
        size = 5 + 22 * sqrt(mentions[who] / len(people[0].places))
        look = {"x": round(1.5 * x), "y": round(y), "size": size, "absent": not mentions[who]}
        picture.add_node(who, person.entity.name, **look)
    links = {
        pair: link
        for pair in network.shared
        if pair[1] < SHOWN and all(mentions[who] for who in pair)
        if (link := network.link(pair, end))[1]
    }
    strongest = _strongest({pair: count for pair, (_, count) in links.items()})
    most = max((count for _, count in links.values()), default=1)
    for (one, other), (sign, count) in links.items():
        look = {
            "width": 1 + 5 * count / most,
            "sign": sign,
            "slight": (one, other) not in strongest,
        }
        picture.add_edge(one, other, id=f"{one}-{other}", **look)
    return drawn(picture)


def link_view(survey: Survey, unit: Unit, pair: Pair) -> dict[str, Any]:
    """From each unit that the two share, the place where they are nearest each other."""
    network, sentences, outline = (
        survey.networks[unit],
        survey.story.sentences,
        survey.story.state.outline,
    )
    shared, passages = network.shared.get(pair, []), []
    for number in shared[:: len(shared) // _PASSAGES + 1]:
        span = network.units[number]
        mentions = sorted(
            (at, who) for who in pair for at in network.people[who].places if at in span
        )
        meetings = zip(mentions, mentions[1:], strict=False)  # noqa: RUF007
        gap, first = min((b[0] - a[0], a[0]) for a, b in meetings if a[1] != b[1])
        near = gap < _PASSAGE_SENTENCES
        lines = sentences[first : first + gap + 1 : 1 if near else gap]
        passages.append(
            {
                "scene": lines[0].scene,
                "label": outline.label(outline[lines[0].scene]),
                "words": lines[0].text,
                "text": (" " if near else " … ").join(line.text for line in lines),
                "positive": network.moods[number] > 0,
            }
        )
    names = [network.people[who].entity.name for who in pair] if shared else []
    return {"names": names, "count": len(shared), "passages": passages}


def network_view(survey: Survey, state: State) -> dict[str, Any]:
    sentences, people = survey.story.sentences, survey.company.people if survey.company else []
    return {
        "presence": [Counter(sentences[at].chapter for at in p.places) for p in people[:SHOWN]],
        "paper": {row: dict(zip(MEASURES, each, strict=True)) for row, each in PAPER.items()},
        "advice": _advice(state, survey),
    }


def _advice(state: State, survey: Survey) -> dict[str, Any] | None:
    if not ((advice := advice_for(state, survey)) and survey.company):
        return None
    node, pairs = next_unwritten(state), []
    task = {"action": "summarise", "node": node.id} if node else {"action": "ideas", "node": ROOT}
    for pair in advice.pairs:
        one, other = (survey.company.people[who].entity for who in pair)
        note = phrase(state.settings.language, "at_odds", one.name, other.name)
        pairs.append({"one": one.names, "other": other.names, "task": task | {"note": note}})
    return {
        "friendly": advice.friendly,
        "tight": advice.tight,
        "pairs": pairs,
        "plot": bool(state.plot),
        "next": node and state.outline.label(node),
    }
