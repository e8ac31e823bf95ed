"""Implied independences and back-door sets, against a search of every subset and every path."""

import math
from itertools import combinations, pairwise, product

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import inference
from inference import backdoor, implied
from inference.backdoor import Effect
from inference.evidence import Do
from inference.factor import Factor
from inference.language.calculation_parser import parse_question
from inference.model import BayesNet, Variable
from tests import reference

SEEDS = st.integers(0, 2**32)


def subsets(names):
    return [set(some) for size in range(len(names) + 1) for some in combinations(names, size)]


def network(arcs, rng=None):
    """Two states each, and tables with no zero."""
    graph, rng = nx.DiGraph(arcs), rng or np.random.default_rng(0)
    tables = {n: Factor([*graph.pred[n], n], rng.dirichlet([2, 2], [2] * graph.in_degree[n])) for n in graph}
    return BayesNet([Variable(name, ("a", "b")) for name in graph], tables)


def random_network(rng, size=7):
    names = [f"V{i}" for i in range(size)]
    return network({name: [m for m in names[i + 1 :] if rng.random() < 0.45] for i, name in enumerate(names)}, rng)


def is_open(graph, path, given):
    for before, node, after in zip(path, path[1:], path[2:], strict=False):
        collider = graph.has_edge(before, node) and graph.has_edge(after, node)
        if not ({node} | nx.descendants(graph, node)) & given if collider else node in given:
            return False
    return True


def effect(model, text, evidence=None):
    return Effect(model, parse_question(model, text), evidence or {})


@given(SEEDS)
def test_every_statement_holds_in_the_joint_table(seed):
    model = reference.random_model(np.random.default_rng(seed), size=6)
    names = list(model.variables)
    joint = np.reshape(list(reference.joint(model).values()), model.shape(names))

    def marginal(*kept):
        return joint.sum(tuple(axis for axis, name in enumerate(names) if name not in kept), keepdims=True)

    for x, others, known in [*implied.local(model), *implied.pairwise(model)]:
        assert marginal(x, *others, *known) * marginal(*known) == pytest.approx(
            marginal(x, *known) * marginal(*others, *known)
        )


@given(SEEDS)
def test_every_separable_pair_is_listed_with_a_minimal_separator(seed):
    model = reference.random_model(np.random.default_rng(seed), size=6)
    directed = isinstance(model, BayesNet)
    arcs = nx.DiGraph(model.children) if directed else nx.DiGraph()
    graph = nx.Graph(arcs if directed else [p for f in model.factors.values() for p in combinations(f.scope, 2)])
    graph.add_nodes_from(model.variables)

    def separators(x, y):
        paths, rest = list(nx.all_simple_paths(graph, x, y)), sorted(set(graph) - {x, y})
        return [known for known in subsets(rest) if not any(is_open(arcs, path, known) for path in paths)]

    listed = {(x, y): set(known) for x, (y,), known in implied.pairwise(model)}
    assert len(listed) == implied.separable_pairs(model)
    for x, y in combinations(model.variables, 2):
        assert ((x, y) in listed) == bool(found := separators(x, y))
        assert not found or (listed[x, y] in found and not any(known < listed[x, y] for known in found))
    for name in model.variables:
        own = [other for _, (other,), _ in implied.pairwise(model, name)]
        assert own == [y for y in model.variables if (name, y) in listed or (y, name) in listed]
        assert len(own) == implied.separable_pairs(model, name)


def test_the_local_statements_of_the_burglary():
    assert list(implied.local(inference.example("burglary"))) == [
        ("Burglary", ("Earthquake",), ()),
        ("Earthquake", ("Burglary",), ()),
        ("JohnCalls", ("Burglary", "Earthquake", "MaryCalls"), ("Alarm",)),
        ("MaryCalls", ("Burglary", "Earthquake", "JohnCalls"), ("Alarm",)),
    ]


@settings(max_examples=150)
@given(SEEDS)
def test_the_sets_are_all_the_minimal_ones_that_meet_pearls_criterion(seed):
    rng = np.random.default_rng(seed)
    model = random_network(rng)
    graph, (x, y) = nx.DiGraph(model.children), rng.permutation(["V4", "V6"] if seed % 4 else ["V3", "V5"]).tolist()
    known = {str(rng.choice(["V0", "V1", "V2"]))} if seed % 3 == 0 else set()
    doors = [path for path in nx.all_simple_paths(graph.to_undirected(), x, y) if graph.has_edge(path[1], x)]
    candidates = sorted(set(graph) - {x, y, *known} - nx.descendants(graph, x))
    valid = [z for z in subsets(candidates) if not any(is_open(graph, path, z | known) for path in doors)]
    found = effect(model, f"P({y} | do({x}))", dict.fromkeys(known, "a"))
    assert found.sets.complete
    assert sorted(map(sorted, found.sets.found)) == sorted(sorted(z) for z in valid if not any(o < z for o in valid))
    for adjusted in found.sets.found:
        for path in found.paths(adjusted):
            assert path.blockers and [node.name for node in path.nodes] in doors
    assert any(not path.blockers for path in found.paths()) == (set() not in valid)


@settings(max_examples=150)
@given(SEEDS)
def test_the_formula_gives_what_enumeration_of_the_cut_network_does(seed):
    rng = np.random.default_rng(seed)
    model = random_network(rng)
    a, b, w, x, second = (f"V{i}" for i in [*rng.permutation(3), *(3 + rng.permutation(3)[:2])])
    evidence = {name: f for name, f in reference.random_evidence(rng, model).items() if name in (b, x)}
    condition, holds, axes = [
        ("", lambda s: True, ()),
        (f", {w}=b", lambda s: s[w] == "b", ()),
        (f", {w}", lambda s: s[w] == "b", (1,)),
        (f", {a}=a or {w}=a", lambda s: "a" in (s[a], s[w]), ()),
    ][rng.integers(4)]
    done = {x: "b", second: "a"} if seed % 2 else {x: "b"}
    found = effect(model, f"P(V6 | do({x}){f', do({second}=a)' * (seed % 2)}{condition})", evidence)
    weights = reference.joint(model, evidence | {name: Do(state) for name, state in done.items()})
    rows = [(dict(zip(model.variables, states, strict=True)), weight) for states, weight in weights.items()]
    expected = sum(p for s, p in rows if holds(s) and s["V6"] == "a") / sum(p for s, p in rows if holds(s))
    assume(found.sets.found)
    for adjusted in found.sets.found:
        assert math.exp(found.terms(adjusted, (1, *axes, 0)).total) == pytest.approx(expected)


def test_a_collider_needs_no_adjustment_until_it_is_given():
    model = network({"A": ["X", "M"], "B": ["M", "Y"], "X": ["Y"]})
    assert effect(model, "P(Y | do(X))").sets == (((),), True)
    assert effect(model, "P(Y | do(X), M=a)").sets == ((("A",), ("B",)), True)


def test_there_is_no_set_for_a_parent_or_given_a_descendant():
    model = network({"A": ["X"], "X": ["M"], "M": ["Y"]})
    assert not effect(model, "P(A | do(X))").sets.found and not effect(model, "P(A | do(X))").reaches_outcome
    assert effect(model, "P(Y | do(X))", {"M": "a"}).given_effects == ("M",)
    assert not effect(model, "P(Y | do(X), M=a)").sets.found
    assert not any(
        effect(model, text).can_be_adjusted for text in ("P(Y | X)", "P(X=a or Y=a | do(X=a))", "P(Y=a | do(X), Y=a)")
    )


def test_a_treatment_that_never_occurs_leaves_the_formula_undefined():
    found = effect(inference.example("asia"), "P(dysp=yes | do(either=no))")
    totals = {adjusted: found.terms(adjusted, ()).total for adjusted in found.sets.found}
    assert totals.keys() == {("lung",), ("smoke",), ("bronc",)} and math.isnan(totals["lung",])
    assert math.exp(totals["bronc",]) == pytest.approx(0.45 * 0.8 + 0.55 * 0.1)


def test_a_graph_with_thousands_of_sets_gets_a_few():
    chains = [[f"A{i}", f"B{i}", f"C{i}"] for i in range(8)]
    arcs = [arc for chain in chains for arc in [(chain[0], "X"), *pairwise([*chain, "Y"])]]
    found, complete = effect(network(arcs), "P(Y | do(X))").sets
    assert (len(found), complete) == (backdoor.MOST_SETS, False)
    assert set(map(frozenset, found)) <= set(map(frozenset, product(*chains)))
