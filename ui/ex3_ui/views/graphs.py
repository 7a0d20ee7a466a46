"""Graphs are put together in pyvis. Its own page loads from a CDN, so ours takes only its data."""

from typing import Any


def canvas(directed: bool) -> Any:
    from pyvis.network import Network  # It imports IPython, which takes a second.

    return Network(directed=directed, font_color=False)


def drawn(network: Any) -> dict[str, Any]:
    nodes, edges, *_ = network.get_network_data()
    return {"nodes": nodes, "edges": edges}
