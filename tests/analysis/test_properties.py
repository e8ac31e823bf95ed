"""Every part of a sensitivity analysis, against enumeration and finite differences."""

import math
from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

from inference import TooLarge, sensitivity
from inference.analysis import retraction
from inference.structure import separation
from tests.analysis.enumeration import exactly, random_case

CASES = [random_case(seed) for seed in range(120)]


def moved(case, name, x, times):
    """An entry with its odds multiplied."""
    return times * x / (times * x + 1 - x) if name in case.model.cpts else times * x


def test_information_and_ranges_match_enumeration():
    for case in CASES:
        found, index = sensitivity(*case), case.model.variables[case.target].index(case.state)
        assert found.probability == approx(case.probability(), abs=1e-13)
        assert set(found.findings) == set(case.model.variables) - {case.target}
        assert list(found.findings.values()) == sorted(found.findings.values(), reverse=True)
        for name, bits in found.findings.items():
            p = case.marginal(case.target, name) / case.joint().sum()
            terms = [q * math.log2(q / p[i].sum() / p[:, j].sum()) for (i, j), q in np.ndenumerate(p) if q]
            assert bits == approx(sum(terms), abs=1e-12)
            states, span = case.model.variables[name].states, found.ranges[name]
            outcomes = {state: p[index, j] / p[:, j].sum() for j, state in enumerate(states) if p[:, j].any()}
            assert (span.low, span.high) == approx((min(outcomes.values()), max(outcomes.values())), abs=1e-12)
            if span.high - span.low > 0:
                assert (outcomes[span.low_state], outcomes[span.high_state]) == approx((span.low, span.high))
            if separation(case.model, case.target, name, evidence=case.evidence).separated:
                assert (bits, *span) == (0, found.probability, found.probability, None, None)


def test_derivatives_match_finite_differences():
    for case in CASES:
        found = sensitivity(*case).parameters
        assert {name: each.shape for name, each in found.items()} == {
            name: factor.table.shape for name, factor in case.model.factors.items()
        }
        for name, index in case.entries():
            x = case.model.factors[name].table[index]
            slope = (case.at(name, index, x + 1e-6) - case.at(name, index, x - 1e-6)) / 2e-6
            assert abs(found[name][index] - slope) <= 1e-8 + 1e-5 * abs(slope)


def test_derivatives_keep_their_digits_where_entries_are_all_but_0_or_1():
    for seed in range(40):
        case = random_case(seed, size=3, power=120)
        tables = {name: exactly(factor.table[None])[0, ...] for name, factor in case.model.factors.items()}
        tables |= {name: tables[name] / tables[name].sum(-1, keepdims=True) for name in case.model.cpts}
        found, step, now = sensitivity(*case), Fraction(1, 2**3000), case.probability(tables)
        assert found.probability == approx(float(now), rel=1e-9, abs=1e-300)
        for name, index in case.entries()[::3]:
            slope = (case.at(name, index, tables[name][index] + step, tables) - now) / step
            assert found.parameters[name][index] == approx(float(slope), rel=1e-6, abs=1e-11 * min(now, 1 - now))


def test_curves_match_enumeration():
    for case in CASES[:60]:
        found = sensitivity(*case)
        for name, index in case.entries()[::2]:
            xs = [0, 0.3, 1] if name in case.model.cpts else [0, 0.3, 7]
            expected = [case.at(name, index, x) for x in xs]
            assert found.curve(name, index)(xs).tolist() == approx(expected, abs=1e-12, nan_ok=True)


def test_the_tornado_has_the_longest_bars_and_one_for_a_two_state_row():
    for case in CASES[:60]:
        bars = sensitivity(*case).ranked(1000)
        for bar in bars:
            assert bar.value == case.model.factors[bar.table].table[bar.index]
            assert [bar.low, bar.high] == approx([moved(case, bar.table, bar.value, times) for times in (0.5, 2)])
            assert [bar.at_low, bar.at_high] == approx([case.at(bar.table, bar.index, x) for x in (bar.low, bar.high)])
        lengths = [abs(bar.at_high - bar.at_low) for bar in bars]
        assert lengths == approx(sorted(lengths, reverse=True), abs=1e-13)
        expected = {}
        for name, index in case.entries():
            table = case.model.factors[name].table
            low, high = (case.at(name, index, moved(case, name, table[index], times)) for times in (0.5, 2))
            if abs(high - low) > 1e-12:
                is_pair = name in case.model.cpts and np.count_nonzero(table[index[:-1]]) == 2
                expected[name, index[:-1] if is_pair else index] = abs(high - low)
        assert lengths == approx(sorted(expected.values(), reverse=True), abs=1e-12)


@pytest.mark.parametrize("goal", [0, 0.37, 1])
def test_changes_reach_the_goal_and_none_is_missed(goal):
    for case in CASES[:50]:
        found = sensitivity(*case)
        changes = found.changes(goal, 1000)
        if found.probability == goal:
            assert changes == []
            continue
        for change in changes:
            assert case.at(change.table, change.index, change.new) == approx(goal, abs=1e-9)
        with np.errstate(divide="ignore"):
            sizes = [abs(c.new - c.value if case.model.cpts else np.log(c.new) - np.log(c.value)) for c in changes]
        assert sizes == approx(sorted(sizes))
        rows = {(change.table, change.index[:-1] if case.model.cpts else change.index) for change in changes}
        for name, index in case.entries():
            ends = [case.at(name, index, x) for x in (0, 1 if case.model.cpts else 1e9)]
            if (ends[0] - goal) * (ends[1] - goal) < 0 or ends[0] == goal:
                assert (name, index[:-1] if case.model.cpts else index) in rows


@pytest.mark.parametrize("fits", [True, False])
def test_each_finding_left_out_matches_enumeration(fits, monkeypatch):
    def refuse(target):
        raise TooLarge("")

    if not fits:
        monkeypatch.setattr(retraction, "_in_one_pass", refuse)
    for case in CASES:
        without = {name: {n: f for n, f in case.evidence.items() if n != name} for name in case.evidence}
        expected = {name: case._replace(evidence=rest).probability() for name, rest in without.items()}
        assert sensitivity(*case).left_out == approx(expected, abs=1e-12, nan_ok=True)
