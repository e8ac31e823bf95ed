"""A model costs about the same however its factors are split, and wide grids fit in the app's memory."""

import itertools

import networkx as nx
import numpy as np
import pytest
from pytest import approx

from inference import budget, infer
from inference.exact import junction_tree, queries
from inference.exact.problem import reduce
from tests.exact.models import factor_graph
from tests.reference import largest_error

SPINS = np.array([1, -1])


def name(cell):
    return "S{}_{}".format(*cell)


def grid(side):
    graph = nx.relabel_nodes(nx.grid_2d_graph(side, side), name)
    return dict.fromkeys(graph, 2), list(graph.edges)


def cost(sizes, scopes):
    model = factor_graph(sizes, *((scope, np.ones([2] * len(scope))) for scope in scopes))
    tree = junction_tree.tree_for(reduce(model, {}))
    return np.array([tree.peak_bytes, tree.work])


def test_fields_and_repeated_factors_cost_nothing():
    sizes, edges = grid(14)
    fields, repeats = [(spin,) for spin in sizes], [edge[::-1] for edge in edges]
    assert cost(sizes, fields + edges + repeats) == approx(cost(sizes, edges))


@pytest.mark.parametrize("side", [12, 15])
def test_triangles_cost_about_as_much_as_their_sides(side):
    triangles = [
        tuple(map(name, [(i, j), corner, (i + 1, j + 1)]))
        for i, j in itertools.product(range(side - 1), repeat=2)
        for corner in ((i + 1, j), (i, j + 1))
    ]
    sides = sorted({pair for triangle in triangles for pair in itertools.combinations(triangle, 2)})
    sizes, _ = grid(side)
    assert np.abs(np.log2(cost(sizes, sides) / cost(sizes, triangles))).max() < 1


@pytest.mark.parametrize("seed", range(6))
def test_wide_factors_cost_about_as_much_as_their_pairs(seed):
    rng, sizes = np.random.default_rng(seed), {f"X{i}": 2 for i in range(80)}
    wide = [rng.choice(list(sizes), 5, replace=False).tolist() for _ in range(38)]
    pairs = [pair for scope in wide for pair in itertools.combinations(scope, 2)]
    assert np.abs(np.log2(cost(sizes, pairs) / cost(sizes, wide))).max() < 2


def test_a_20_by_20_grid_with_fields_and_strong_couplings_fits_in_512_mib():
    """Each coupling between rows is a product of two fields, so the rows can be solved apart to check it."""
    rng = np.random.default_rng(0)
    sizes, edges = grid(20)
    whole = [([spin], np.exp(rng.uniform(-1, 1) * SPINS)) for spin in sizes]
    apart = list(whole)
    for a, b in edges:
        if a.split("_")[0] == b.split("_")[0]:
            whole.append(([a, b], np.exp(rng.uniform(-15, 15) * np.outer(SPINS, SPINS))))
            apart.append(whole[-1])
        else:
            first, second = np.exp(rng.uniform(-5, 5, (2, 1)) * SPINS)
            whole.append(([a, b], np.outer(first, second)))
            apart += [([a], first), ([b], second)]
    model, evidence = factor_graph(sizes, *whole), {"S3_4": "1"}
    expected = infer(factor_graph(sizes, *apart), evidence, "ve")
    with budget.allow(512 * budget.MIB):
        answer, asked = infer(model, evidence), queries.joint(model, ["S10_10"], evidence)
    assert largest_error(answer.marginals, expected.marginals) < 1e-9
    assert answer.log_z == approx(expected.log_z, abs=1e-8)
    assert asked == approx(list(expected.marginals["S10_10"].values()))
