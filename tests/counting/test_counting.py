import itertools
import math
import random
import tracemalloc
from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import inference
from inference import budget
from inference.counting import components, count, count_solutions, digits, dpll, dynamic
from inference.counting.components import count_by_components
from inference.counting.constraints import support
from inference.errors import Refusal, TooLarge
from inference.factor import Factor
from inference.language import constraints as typed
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
    return typed.read("\n".join([f"{', '.join(f'q{i}' for i in range(n))} in 1..{n}", *rules])).problem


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
    problem = typed.read("not A or B\nnot A or not B\nA or C").problem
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


def test_a_search_stops_at_its_limit_and_reports_the_share_spent():
    model, heard = pairwise(nx.gnm_random_graph(80, 160, 1), 1 - np.eye(4)), []
    with budget.allow(watcher=heard.append), pytest.raises(TooLarge, match="limit of 500,000 checks"):
        count(model, work=500_000)
    shares = [share for share in heard if share is not None][-9:]
    assert shares == sorted(shares) and shares[0] < 0.25 and 0.9 < shares[-1] <= 1


def test_the_limit_can_be_lifted_and_does_not_bind_tables():
    model = pairwise(nx.complete_graph(40), [[1, 1], [1, 0]])
    with pytest.raises(TooLarge, match="limit of 1,000 checks"):
        count(model, work=1e3)
    assert count(model, work=math.inf) == 41
    assert count(chain(4), work=1) == 8


@pytest.mark.parametrize("work", [0, -1, math.nan, "many", None])
def test_a_limit_that_is_no_amount_is_refused(work):
    with pytest.raises(Refusal, match="1 or more"):
        count(chain(4), work=work)


def test_a_search_whose_first_branch_holds_nearly_all_the_work_is_finished():
    # Nine guests take different seats out of twelve, unless one of eight hosts insists on the seating plan.
    # Until the very end, less than 1/256 of the tree is done.
    guests = [f"g{i}" for i in range(9)]
    rules = [f"{a} != {b}" for a, b in itertools.combinations(guests, 2)]
    rules += [f"not host{host} or {guest} = {seat}" for host in range(8) for seat, guest in enumerate(guests, 1)]
    problem = typed.read("\n".join([f"{', '.join(guests)} in 1..12", *rules])).problem
    assert count_solutions(problem) == math.perm(12, 9) + 2**8 - 1


def test_a_deep_search_holds_the_problem_only_once():
    problem, peaks = support(chain(1000), {}), []
    for work in (50_000, 400_000):  # Some 8 and 70 levels down.
        tracemalloc.start()
        with pytest.raises(TooLarge):
            count_by_components(problem, work)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


def test_forgetting_changes_no_count(monkeypatch):
    monkeypatch.setattr(components, "_REMEMBERED", 2000)
    assert count_by_components(pairs(nx.grid_2d_graph(5, 5), [[1, 1], [1, 0]])) == 55447  # Hard squares.


def test_parts_that_share_no_variable_are_counted_apart():
    # Sets of pairwise strangers in four groups.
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
    problem = typed.read("\n".join(clauses)).problem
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
