"""A graph-attention autoencoder: it learns to redraw some graphs, and so to describe each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ex3_models.small.encoder import Vectors

_WIDTH, _HEADS, _EPOCHS, _LEARNING_RATE = 32, 4, 60, 0.005


@dataclass(frozen=True)
class Graph:
    features: Vectors
    """A row for each node."""
    links: Sequence[tuple[int, int]]


def embed(graphs: Sequence[Graph], seed: int = 0) -> Vectors:
    """A row for each graph: the mean of what the trained encoder makes of its nodes."""
    import torch
    from torch_geometric import nn
    from torch_geometric.data import Batch, Data
    from torch_geometric.utils import batched_negative_sampling, to_undirected

    def as_data(graph: Graph) -> Data:
        links = torch.tensor(list(graph.links), dtype=torch.long).reshape(-1, 2).T
        return Data(torch.tensor(graph.features), to_undirected(links))

    batch = Batch.from_data_list(list(map(as_data, graphs)))
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        model = nn.GAE(nn.GAT(batch.num_features, _WIDTH * _HEADS, 2, _WIDTH, heads=_HEADS))
        optimiser = torch.optim.Adam(model.parameters(), _LEARNING_RATE)
        for _ in range(_EPOCHS if batch.num_edges else 0):
            optimiser.zero_grad()
            absent = batched_negative_sampling(batch.edge_index, batch.batch).long()
            states = model.encode(batch.x, batch.edge_index)
            model.recon_loss(states, batch.edge_index, absent).nan_to_num().backward()
            optimiser.step()
    with torch.no_grad():
        pooled = nn.global_mean_pool(model.encode(batch.x, batch.edge_index), batch.batch)
    vectors: Vectors = pooled.numpy()
    return vectors
