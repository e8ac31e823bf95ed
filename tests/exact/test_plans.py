"""Orders, treewidth, memory and cancellation."""

import gc
import itertools
import tracemalloc
import weakref

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference import Do, Factor, TooLarge, budget, infer
from inference.exact import junction_tree, queries
from inference.exact.batch import Batch
from inference.exact.cache import Cache
from inference.exact.plan import HEURISTICS, plan_elimination
from inference.exact.treewidth import treewidth
from tests.exact.models import network, pairwise

graphs = st.builds(nx.gnp_random_graph, st.integers(1, 10), st.floats(0.2, 0.8), st.integers(0, 10**6))


def without(graph, node):
    rest = graph.copy()
    rest.add_edges_from(itertools.combinations(graph[node], 2))
    rest.remove_node(node)
    return rest


def width(graph, order):
    widest = 0
    for node in order:
        widest, graph = max(widest, graph.degree[node]), without(graph, node)
    return widest


def least_width(graph):
    """Over every order, by dynamic programming on the sets eliminated."""
    layer = {frozenset(): (0, graph)}
    for _ in graph:
        after = {}
        for gone, (so_far, rest) in layer.items():
            for node in rest:
                key, wide = gone | {node}, max(so_far, rest.degree[node])
                if key not in after or wide < after[key][0]:
                    after[key] = wide, after[key][1] if key in after else without(rest, node)
        layer = after
    return layer[frozenset(graph)][0]


def peak_bytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@given(graphs, st.sampled_from(HEURISTICS))
def test_each_heuristic_takes_a_variable_of_least_score(graph, heuristic):
    sizes = {node: 2 + node % 3 for node in graph}

    def fill(node):
        return [pair for pair in itertools.combinations(sorted(graph[node]), 2) if not graph.has_edge(*pair)]

    score = {
        "min-degree": lambda node: graph.degree[node],
        "min-fill": lambda node: len(fill(node)),
        "weighted-min-fill": lambda node: sum(sizes[a] * sizes[b] for a, b in fill(node)),
    }[heuristic]
    for step in plan_elimination(graph.edges, sizes, heuristic=heuristic).steps:
        assert score(step.variable) == min(map(score, graph))
        assert set(step.neighbours) == set(graph[step.variable])
        assert list(step.fill) == fill(step.variable)
        assert step.cells == np.prod([sizes[node] for node in (step.variable, *step.neighbours)])
        graph = without(graph, step.variable)
    assert not graph


def test_a_plan_honours_first_last_and_keep():
    order = plan_elimination(nx.path_graph(7).edges, dict.fromkeys(range(7), 2), first=[3, 1], last=[0], keep=[6]).order
    assert (order[:2], set(order[2:-1]), order[-1]) == ((3, 1), {2, 4, 5}, 0)


def test_a_harder_search_beats_every_heuristic_where_tables_are_large():
    graph = nx.grid_2d_graph(9, 9)
    sizes = {node: 5 + sum(node) % 4 for node in graph}
    greedy = min(plan_elimination(graph.edges, sizes, heuristic=heuristic).cells for heuristic in HEURISTICS)
    assert plan_elimination(graph.edges, sizes).cells < greedy


@given(graphs.filter(lambda graph: len(graph) < 9), st.integers(0, 3))
def test_treewidth_is_the_least_width_of_any_order(graph, kept):
    last = list(graph)[:kept]
    found = treewidth(graph.edges, list(graph), last)
    graph.add_edges_from(itertools.combinations(last, 2))
    assert found.lower == found.upper == least_width(graph) == width(graph, found.order)
    assert sorted(found.order) == list(graph)
    assert set(found.order[len(graph) - len(last) :]) == set(last)


@pytest.mark.parametrize(
    ("graph", "known"),
    [
        (nx.petersen_graph(), 4),
        (nx.hypercube_graph(4), 6),
        (nx.grid_2d_graph(5, 5), 5),
        (nx.complete_bipartite_graph(6, 9), 6),
        (nx.balanced_tree(3, 5), 1),
        (nx.complete_graph(60), 59),
    ],
)
def test_known_treewidths(graph, known):
    found = treewidth(graph.edges, list(graph))
    assert found.lower == found.upper == known


def test_the_search_beats_the_heuristics_where_they_miss():
    graphs = [nx.gnp_random_graph(14, 0.4, seed) for seed in range(40)]
    gains = []
    for graph in graphs:
        found = treewidth(graph.edges, list(graph))
        assert found.is_exact and width(graph, found.order) == found.upper
        plans = [plan_elimination(graph.edges, dict.fromkeys(graph, 2), heuristic=h) for h in HEURISTICS]
        gains.append(min(plan.width for plan in plans) - found.upper)
    assert (min(gains), max(gains)) == (0, 1)


def test_a_large_graph_gets_bounds():
    graph = nx.grid_2d_graph(12, 12)
    found = treewidth(graph.edges, list(graph))
    assert 4 <= found.lower < 12 <= found.upper == width(graph, found.order)


@pytest.mark.parametrize("method", ["exact", "ve"])
@pytest.mark.parametrize("size", [38, 60])
def test_a_fully_connected_model_is_refused_from_its_plan(method, size):
    model = pairwise(nx.complete_graph(size))

    def refuse():
        with pytest.raises(TooLarge, match=r"needs .*iB of memory; the limit is 4 GiB"):
            infer(model, {}, method)

    assert peak_bytes(refuse) < 8 * budget.MIB


@pytest.mark.parametrize(
    ("query", "size"),
    [
        (lambda model: infer(model, {"X0": "0"}), 24),
        (lambda model: infer(model, {}, "ve"), 18),
        (lambda model: queries.joint(model, ["X1", "X2"], {}), 24),
        (lambda model: queries.most_probable_explanation(model, {}), 18),
        (lambda model: Batch(model, {"X0": [[1, 0], [0, 1]]}).log_derivatives, 24),
    ],
)
@pytest.mark.parametrize("whole", [0, 6], ids=["pairs", "pairs within large factors"])
def test_a_job_stays_within_the_least_memory_that_it_accepts(query, size, whole):
    model = pairwise(nx.complete_graph(17 if whole else size))
    large = {f"whole {i}": Factor(list(model.variables), np.ones([2] * 17)) for i in range(whole)}
    model = model.rebuilt(factors={**model.factors, **large})
    limit = budget.MIB
    while True:
        try:
            with budget.allow(limit):
                query(model)
                junction_tree.forget()
                assert budget.MIB < peak_bytes(lambda: query(model)) < limit
            return
        except TooLarge:
            limit = limit * 5 // 4


@pytest.mark.parametrize("method", ["exact", "ve"])
def test_evidence_can_bring_a_model_within_reach(method):
    evidence = {f"X{i}": "0" for i in range(1, 60)}
    answer = infer(pairwise(nx.complete_graph(60), [[1.01, 1], [1, 3]]), evidence, method)
    assert answer.marginals["X0"]["0"] == pytest.approx(1.01**59 / (1.01**59 + 1))


@pytest.mark.parametrize("method", ["exact", "ve"])
def test_a_network_too_wide_as_a_whole_is_answered_effect_by_effect(method):
    causes = {f"C{i}": ([], 0.3) for i in range(20)}
    both = {f"{a}{b}": ([a, b], [[1, 0], [0, 0]]) for a, b in itertools.combinations(causes, 2)}
    answer = infer(network(**causes, **both), {"C0C1": "t", "C4C5": Do("f")}, method, memory=budget.MIB)
    assert [answer.marginals[name]["t"] for name in ("C0", "C1C2", "C2C3", "C4C5")] == pytest.approx([1, 0.3, 0.09, 0])
    assert np.exp(answer.log_z) == pytest.approx(0.09)
    with pytest.raises(TooLarge, match="the limit is 1 MiB"):
        infer(network(**causes, **both), dict.fromkeys(list(both)[1:], "f"), method, memory=budget.MIB)


@pytest.mark.parametrize("method", ["exact", "ve", "bp", "mean-field"])
def test_a_watcher_can_cancel(method):
    def cancel(done):
        raise KeyboardInterrupt

    model = pairwise(nx.grid_2d_graph(4, 4))
    junction_tree.forget()
    with pytest.raises(KeyboardInterrupt), budget.allow(watcher=cancel):
        infer(model, {}, method)
    assert len(infer(model, {}, method).marginals) == 16


def test_a_tree_is_compiled_once_for_any_evidence_and_any_numbers(monkeypatch):
    calls, compile_tree = [], junction_tree.compile_tree
    monkeypatch.setattr(junction_tree, "compile_tree", lambda *scopes: calls.append(1) or compile_tree(*scopes))
    junction_tree.forget()
    first, second = pairwise(nx.cycle_graph(4), np.eye(2)), pairwise(nx.cycle_graph(4), 1 - np.eye(2))
    assert [infer(first, {"X0": state}).marginals["X1"]["1"] for state in "01"] == [0, 1]
    assert infer(second, {"X0": "0"}).marginals["X1"]["1"] == 1
    assert len(calls) == 1


def test_compiled_work_does_not_keep_a_model_alive():
    model = pairwise(nx.path_graph(3))
    infer(model)
    ghost = weakref.ref(model)
    del model
    gc.collect()
    assert ghost() is None


def test_the_cache_drops_what_was_used_longest_ago():
    cache = Cache({}, 10)
    for key in "ab":
        cache.put(key, key, 4)
    cache.get("a")
    cache.put("c", "c", 4)
    cache.put("d", "d", 11)
    assert [cache.get(key) for key in "abcd"] == ["a", None, "c", None]
