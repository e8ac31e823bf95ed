"""A smallest set of findings that conflict."""

from itertools import combinations

import numpy as np
import pytest

from inference import Do, UnknownName, budget, example
from inference.analysis import conflict, conflicts, possibility
from tests.analysis.enumeration import Case
from tests.exact.models import factor_graph, network
from tests.reference import random_evidence, random_model


def subsets(names):
    return (set(chosen) for size in range(len(names) + 1) for chosen in combinations(names, size))


@pytest.mark.parametrize("one_tree", [True, False])
def test_a_conflict_is_as_small_as_any_that_enumeration_finds(one_tree, monkeypatch):
    monkeypatch.setattr(possibility, "_PLANNING", 10**6 if one_tree else -1)
    sizes = set()
    for seed in range(150):
        rng = np.random.default_rng(seed)
        model = random_model(rng, size=7, zeros=0.35)
        evidence = {name: finding for _ in range(5) for name, finding in random_evidence(rng, model).items()}
        forced = [name for name, finding in evidence.items() if isinstance(finding, Do)]

        def holds(names, model=model, evidence=evidence):
            return Case(model, "", "", {name: evidence[name] for name in names}).joint().any()

        def conflicting(names, forced=forced):
            return not any(holds(names | kept) for kept in subsets(forced))

        found = conflict(model, evidence)
        if holds(evidence):
            assert found is None
        else:
            assert found.smallest
            assert found.findings.items() <= evidence.items()
            assert conflicting(set(found.findings))
            assert len(found.findings) == len(next(filter(conflicting, subsets(evidence))))
            sizes.add(len(found.findings))
    assert sizes >= {0, 1, 2, 3}


def forbidding(count, *groups):
    """Evidence that every variable is 1, which each of these groups forbids."""
    tables = [np.arange(2 ** len(group)).reshape([2] * len(group)) < 2 ** len(group) - 1 for group in groups]
    scopes = [[f"X{i}" for i in group] for group in groups]
    sizes = {f"X{i}": 2 for i in range(count)}
    return factor_graph(sizes, *zip(scopes, tables, strict=True)), dict.fromkeys(sizes, "1")


def test_the_smallest_of_many_overlapping_conflicts_is_found():
    rng = np.random.default_rng(0)
    for _ in range(15):
        groups = [rng.permutation(12)[: rng.integers(3, 7)] for _ in range(6)]
        found = conflict(*forbidding(12, *groups))
        assert found.smallest
        assert set(found.findings) in [{f"X{i}" for i in group} for group in groups]
        assert len(found.findings) == min(map(len, groups))


def test_a_search_that_is_cut_short_says_so(monkeypatch):
    problem = forbidding(100, [0, 50], [96, 97, 98, 99])
    assert conflict(*problem) == ({"X0": "1", "X50": "1"}, True)
    monkeypatch.setattr(conflicts, "MOST_WORK", 5)
    assert conflict(*problem) == (dict.fromkeys(["X96", "X97", "X98", "X99"], "1"), False)


def test_no_finding_is_to_blame_where_z_is_zero():
    model = factor_graph({"A": 2, "B": 2}, (["A"], [1, 0]), (["A"], [0, 1]))
    assert conflict(model) == conflict(model, {"A": "0", "B": "1"}) == ({}, True)


def test_a_finding_that_an_intervention_makes_possible_is_not_blamed():
    model = network(A=([], 0), B=(["A"], [1, 0]), C=([], 0.5), D=(["C"], [1, 0]))
    assert conflict(model, {"A": Do("t"), "B": "t", "C": "t", "D": "f"}).findings == {"C": "t", "D": "f"}
    assert conflict(model, {"C": Do("t"), "D": "f"}).findings == {"C": Do("t"), "D": "f"}


def test_a_finding_that_allows_no_state_conflicts_alone():
    assert list(conflict(example("asia"), {"xray": {"yes": 0, "no": 0}, "tub": "yes"}).findings) == ["xray"]


def test_the_search_can_be_cancelled():
    def cancel(done):
        raise KeyboardInterrupt

    with budget.allow(watcher=cancel), pytest.raises(KeyboardInterrupt):
        conflict(*forbidding(3, [0, 1]))


def test_an_unknown_name_is_refused():
    with pytest.raises(UnknownName, match="Did you mean “xray”"):
        conflict(example("asia"), {"xrai": "yes"})
