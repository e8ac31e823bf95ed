"""Streamed cases, and the divergence of what is learned from them."""

import math
from collections import Counter
from copy import deepcopy

import numpy as np
import pytest

from inference import BayesNet, Factor, Variable, example
from inference.errors import TooLarge
from inference.learning import convergence
from inference.learning.convergence import Counting, Truth
from inference.structure import free_parameters
from tests.learning.enumerated import maximised, random_network
from tests.reference import joint


def after(truth, cases, seed=1):
    run = Counting(truth, seed)
    run.advance(cases)
    return run


def tables(run):
    return {
        name: run.truth.table(run.counts, name).reshape(f.table.shape) for name, f in run.truth.model.factors.items()
    }


def coin(heads):
    return BayesNet([Variable("Coin", ("H", "T"))], {"Coin": Factor(["Coin"], [heads, 1 - heads])})


@pytest.mark.parametrize("seed", range(40))
def test_the_counts_and_the_divergence_match_enumeration(seed):
    model = random_network(np.random.default_rng(seed), zeros=seed % 2)
    run, seen = Counting(Truth(model), seed), Counter()
    for _ in range(30):
        run.advance(1)
        seen.update((name, tuple(run.latest[v] for v in cpt.scope)) for name, cpt in model.factors.items())
    assert seen == {(n, cell): x for n, table in tables(run).items() for cell, x in np.ndenumerate(table) if x}
    for pseudocount in (0, 0.5, 3):
        learned = joint(maximised(model, tables(run), pseudocount))
        terms = [p * math.log(p / learned[w]) if learned[w] else math.inf for w, p in joint(model).items() if p]
        assert run.divergence(pseudocount) == pytest.approx(sum(terms), abs=1e-12)


def test_the_cases_are_the_same_however_they_are_split_and_after_a_copy():
    truth = Truth(example("asia"))
    whole, run = after(truth, 20_000), Counting(truth, 1)
    for size in (1, 1, 7, 4087, 1, 9000, 6903):
        original, run = run, deepcopy(run)
        original.advance(5000)
        run.advance(size)
        run.history(2)
    assert run.truth is truth and run.latest == whole.latest and (run.counts == whole.counts).all()
    assert np.array_equal(run.history(1), whole.history(1))
    assert (after(truth, 20_000, seed=2).counts != whole.counts).any()


def test_the_history_is_of_any_pseudocount():
    truth = Truth(example("student"))
    run = after(truth, 1500)
    for pseudocount in (1, 10, 0):
        curve = dict(zip(*run.history(pseudocount), strict=True))
        for cases in (1, 10, 1000, 1500):
            assert curve[cases] == pytest.approx(after(truth, cases).divergence(pseudocount))


def test_the_divergence_nears_its_asymptote_and_the_intervals_hold_their_share():
    truth = Truth(example("student"))
    runs = [after(truth, 20_000, seed) for seed in range(150)]
    assert np.mean([run.divergence(1) for run in runs]) == pytest.approx(free_parameters(truth.model) / 40_000, rel=0.1)
    assert np.mean([run.check(1).inside for run in runs]) == pytest.approx(0.95, abs=0.015)


def test_an_interval_is_that_of_the_beta():
    run = after(Truth(coin(1 - 1e-12)), 9)
    assert np.ravel(run.check(1)[1:]) == pytest.approx([10 / 11, 0.025**0.1, 0.975**0.1])
    assert run.divergence(0) == math.inf


def test_zeros_ones_and_rows_that_cannot_occur_are_not_checked():
    asia, monty = Truth(example("asia")), Truth(example("monty-hall"))
    assert (asia.checkable, asia.extreme) == (14, 4) and not np.isin(monty.entries[monty.checked], [0, 1]).any()
    variables = [Variable("Coin", ("H", "T")), Variable("B", ("y", "n"))]
    truth = Truth(BayesNet(variables, {**coin(1).factors, "B": Factor(["Coin", "B"], [[0.3, 0.7], [0.6, 0.4]])}))
    assert truth.entries[truth.checked].tolist() == [0.3] and after(truth, 500).divergence(0) < 0.01


def test_past_exact_inference_the_rows_are_weighed_by_other_cases(monkeypatch):
    def refuse(*_):
        raise TooLarge("Too wide.")

    exact = Truth(example("student"))
    monkeypatch.setattr(convergence, "Batch", refuse)
    rough = Truth(exact.model)
    assert exact.is_exact and not rough.is_exact
    assert after(rough, 300).divergence(1) == pytest.approx(after(exact, 300).divergence(1), rel=0.03)


def test_a_large_network_keeps_less_and_a_huge_one_is_refused(monkeypatch):
    monkeypatch.setattr(convergence, "_KEPT_COUNTS", 10)
    monkeypatch.setattr(convergence, "MOST_CHECKED", 5)
    run = after(Truth(example("asia")), 2000)
    assert run.history(1)[0].tolist() == [1, 10, 100, 1000, 2000] and len(run.check(1).true) == 5
    monkeypatch.setattr(convergence, "MOST_ENTRIES", 35)
    with pytest.raises(TooLarge, match="36 entries"):
        Truth(example("asia"))
