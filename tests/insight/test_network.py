import networkx
import pytest
from scipy import stats

from ex3_studio.book.records import Entity
from ex3_studio.insight.comparing import compare
from ex3_studio.insight.network import Measures, Network, measures, units_of
from ex3_studio.insight.story import Person, Sentence

# A triangle, with a tail on its third corner.
KITE = {(0, 1): 1, (0, 2): 1, (1, 2): -1, (2, 3): -1}


def test_the_papers_formulas_on_a_worked_case():
    found = measures(KITE, range(5))  # The fifth meets nobody.
    assert found.density == pytest.approx(2 * 4 / (5 * 4))
    assert found.average_edge_weight == 0
    assert found.clustering == pytest.approx((1 + 1 + 1 / 3 + 0 + 0) / 5)


def test_assortativity_is_of_the_papers_own_neighbour_degree():
    # The weighted degrees are 2, 0, -1, -1. So for the third: (1 x 2 - 1 x 0 - 1 x -1) / 3.
    graph = networkx.Graph(list(KITE))
    networkx.set_node_attributes(graph, {0: -1 / 2, 1: 3 / 2, 2: 1, 3: 1}, "standing")
    expected = networkx.numeric_assortativity_coefficient(graph, "standing")
    assert measures(KITE).assortativity == pytest.approx(expected)


@pytest.mark.parametrize("signs", [{}, {(0, 1): 1}])
def test_a_network_too_small_to_have_an_assortativity_has_none(signs):
    assert measures(signs).assortativity is None


def test_a_unit_is_a_hundredth_of_the_sentences_rounded_down_or_a_scene():
    sentences = [Sentence("", "a" if at < 50 else "b", 0) for at in range(299)]
    assert {len(unit) for unit in units_of(sentences, "hundredth")[:-1]} == {2}
    assert units_of(sentences, "scene") == [range(50), range(50, 299)]


def test_a_link_takes_the_sign_of_its_mean_logit_and_not_of_a_vote():
    places = [0, 1, 2, 3], [0, 1, 2], [3]
    people = [Person(Entity(id="e", name="A", kind="character"), each) for each in places]
    network = Network(people, [range(at, at + 1) for at in range(4)], [1, 1, -5, 2])
    assert network.link((0, 1)) == (-1, 3)
    assert network.link((0, 1), before=2) == (1, 2)
    assert network.link((1, 2))[1] == 0
    assert [network.measures[sign].nodes for sign in ("whole", "positive", "negative")] == [3, 2, 2]


def test_sets_of_books_are_compared_by_wasserstein_and_welch():
    one, other = [0.1, 0.2, 0.3], [0.4, 0.5, 0.9]
    sets = ([Measures(10, 9, density, 0, 0.5, None) for density in side] for side in (one, other))
    density, weight, _ = compare(*sets)
    assert density.wasserstein == pytest.approx((0.3 + 0.3 + 0.6) / 3)
    assert density.p == pytest.approx(stats.ttest_ind(one, other, equal_var=False).pvalue)
    assert weight.p is None
