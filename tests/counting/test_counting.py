import itertools
import math
import random
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import inference
from inference import budget
from inference.counting import count, count_solutions, digits, dpll, dynamic, forecast
from inference.counting.components import count_by_components
from inference.counting.constraints import support
from inference.errors import TooLarge
from inference.factor import Factor
from inference.language.constraints import read_constraints
from inference.model import FactorGraph, Variable
from tests import reference
from tests.exact.models import pairwise


def chain(length):
    names = [f"x{i}" for i in range(length)]
    clauses = {a: Factor([a, b], [[1, 1], [1, 0]]) for a, b in itertools.pairwise(names)}
    return FactorGraph([Variable(name, ("T", "F")) for name in names], clauses)


def pairs(graph, table):
    return support(pairwise(graph, table), {})


def queens(n):
    pairs = itertools.combinations(range(n), 2)
    rules = [f"q{a} != q{b} and |q{a} - q{b}| != {b - a}" for a, b in pairs]
    return read_constraints("\n".join([f"{', '.join(f'q{i}' for i in range(n))} in 1..{n}", *rules]))


@pytest.mark.parametrize(("length", "expected"), [(0, 1), (3, 5), (4, 8), (5, 13), (100, 927372692193078999176)])
def test_the_clause_chain(length, expected):
    assert count(chain(length)) == expected


def test_a_long_chain_is_a_fibonacci_number_and_needs_no_deep_recursion():
    a, b = 1, 2
    for _ in range(2000):
        a, b = b, a + b
    problem = support(chain(2000), {})
    assert count_solutions(problem) == a
    assert dpll.search(problem, count_all=False).found


def test_counts_are_written_in_full():
    assert digits(10**5000 + 1) == "1" + "0" * 4999 + "1"


@given(reference.problems(zeros=0.35, size=6), st.booleans())
def test_every_method_finds_the_support(problem, in_order):
    model, evidence = problem
    expected = {states for states, weight in reference.joint(model, evidence).items() if weight > 0}
    constraints = support(model, evidence)
    search, counted = dpll.search(constraints, in_order=in_order), dynamic.run(dynamic.tabulate(constraints))
    assert count(model, evidence) == counted.total == count_by_components(constraints) == len(expected)
    assert sum(step.solutions for step in search.steps) == search.total == len(expected)
    listed = [states for leaf in search.found for states in itertools.product(*leaf.domains(constraints))]
    assert {tuple(constraints.assignment(states).values()) for states in listed} == expected
    assert len(dpll.search(constraints, count_all=False).found) == bool(expected)
    if expected:
        assert {tuple(constraints.assignment(s).values()) for s in counted.draw(5, 0) + search.draw(5, 0)} <= expected


def test_unit_propagation_names_its_reason():
    problem = read_constraints("not A or B\nnot A or not B\nA or C")
    steps = dpll.search(problem).steps
    assert [(step.kind, step.variable, step.constraint) for step in steps] == [
        ("start", -1, -1),
        ("choice", 0, -1),
        ("forced", 1, 0),
        ("conflict", -1, 1),
        ("choice", 0, -1),
        ("forced", 2, 2),
        ("solution", -1, -1),
    ]
    assert steps[4].parent is steps[0]
    assert steps[-1].solutions == 2


def test_draws_are_uniform():
    problem = support(inference.example("clause-chain"), {})
    for method in (dpll.search(problem), dynamic.run(dynamic.tabulate(problem))):
        tally = Counter(map(tuple, method.draw(4000, seed=1)))
        assert len(tally) == 8
        assert sum((seen - 500) ** 2 / 500 for seen in tally.values()) < 24.3  # χ², 7 degrees of freedom, 0.001.


def test_a_search_that_is_stopped_says_so():
    search = dpll.search(support(chain(100), {}), work=200_000)
    assert not search.finished
    assert len(search.steps) == dpll.KEPT_STEPS < search.tally.total()
    with pytest.raises(TooLarge, match="limit of 1,000 checks"):
        count_by_components(queens(8), work=1000)


def test_a_hopeless_count_is_refused_long_before_the_limit(monkeypatch):
    monkeypatch.setattr(forecast, "FIRST_LOOK", 300_000)
    problem, reports = pairs(nx.gnm_random_graph(80, 160, 1), 1 - np.eye(4)), itertools.count()

    def watch(_):
        assert next(reports) < 100  # One comes with every 50,000 checks.

    with budget.allow(watcher=watch), pytest.raises(TooLarge, match="limit of 150,000,000 checks"):
        count_by_components(problem)


def test_a_lopsided_search_is_not_taken_for_hopeless(monkeypatch):
    # Sets of pairwise strangers in four groups. Each first choice, "leave out", holds nearly all the work.
    monkeypatch.setattr(forecast, "FIRST_LOOK", 100_000)
    groups = [nx.gnp_random_graph(40, 0.5, seed) for seed in range(4)]
    expected = math.prod(1 + sum(1 for _ in nx.enumerate_all_cliques(nx.complement(group))) for group in groups)
    assert count_by_components(pairs(nx.disjoint_union_all(groups), [[1, 1], [1, 0]])) == expected


def test_search_takes_over_where_tables_do_not_fit():
    with budget.allow(budget.MIB):
        assert count_solutions(queens(8)) == 92
        with pytest.raises(TooLarge, match="memory"):
            dynamic.run(dynamic.tabulate(queens(8)))


def test_sixty_variables_all_joined():
    names = list(map(str, range(60)))
    variables, pairs = [Variable(name, ("0", "1")) for name in names], list(itertools.combinations(names, 2))
    assert count(FactorGraph(variables, {str(p): Factor(p, [[2, 1], [1, 2]]) for p in pairs})) == 2**60
    assert count(FactorGraph(variables, {str(p): Factor(p, [[1, 1], [1, 0]]) for p in pairs})) == 61


def test_tables_and_search_agree_past_64_bits():
    rng = random.Random(0)
    clauses = [" or ".join(rng.choice(["", "not "]) + f"x{i + j}" for j in range(4)) for i in range(120)]
    problem = read_constraints("\n".join(clauses))
    assert dynamic.run(dynamic.tabulate(problem)).total == count_by_components(problem) > 2**100


@reference.needs_models
def test_public_cnf_files():
    lines = [line for line in reference.reference_answers() if line["file"].endswith(".cnf")]
    assert lines
    for line in lines:
        model = inference.formats.open_file(reference.MODELS / line["file"]).document.model
        for case in line["cases"]:
            expected = 0 if case.get("impossible") else round(math.exp(case["log_z"]))
            assert count(model, case["evidence"]) == expected


@reference.needs_models
def test_a_public_network_agrees_with_z_of_its_support():
    model = inference.load(reference.MODELS / "bnlearn/pigs.bif")
    marks = {name: Factor(factor.scope, np.sign(factor.table)) for name, factor in model.factors.items()}
    assert math.log(count(model)) == pytest.approx(inference.infer(FactorGraph(model.variables.values(), marks)).log_z)
