"""Seeded models with a mode that samplers miss. Each gives its evidence, and P(Cause = t) in closed form."""

import itertools
import math

import numpy as np

from tests.sampling.models import copy, network

OUT_OF_REACH = 2**20
"""A memory limit under which `wide` is past exact inference."""


def _row(p):
    return [p, 1 - p]


def _if_all(count, chance, otherwise):
    """A CPT with one row for all parents true, and another for the rest."""
    table = np.tile(_row(otherwise), [2] * count + [1])
    table[(0,) * count] = _row(chance)
    return table


def joint_causes(count, prior, share, signs, agreement=0.97):
    """All the causes together explain the test, with posterior `share`, and then bring on many unobserved signs."""
    causes = ["Cause", *(f"Other{i}" for i in range(1, count))]
    together = prior**count
    false_alarm = 0.9 * together * (1 - share) / share / (1 - together)
    tables = {name: _row(prior) for name in causes} | {" ".join([*causes, "Test"]): _if_all(count, 0.9, false_alarm)}
    tables |= {" ".join([*causes, f"Sign{i}"]): _if_all(count, agreement, 0.5) for i in range(signs)}
    return tables, {"Test": "t"}, share + (1 - share) * (prior - together) / (1 - together)


def rare_cause(prior, share, relays):
    """The test sees the cause through a line of exact copies."""
    names = ["Cause", *(f"Relay{i}" for i in range(relays))]
    tables = {"Cause": _row(prior)} | {f"{a} {b}": copy(0) for a, b in itertools.pairwise(names)}
    tables[f"{names[-1]} Test"] = [_row(0.9), _row(0.9 * prior * (1 - share) / share / (1 - prior))]
    return tables, {"Test": "t"}, share


def many_hints(count, share):
    """No table is extreme: each of many hidden signs is seen through noise, and together they outweigh the prior."""
    ratio = (0.95 * 0.9 + 0.05 * 0.1) / (0.3 * 0.9 + 0.7 * 0.1)
    odds = share / (1 - share) / ratio**count
    tables = {"Cause": _row(odds / (1 + odds))}
    for i in range(count):
        tables |= {f"Cause Sign{i}": [_row(0.95), _row(0.3)], f"Sign{i} Seen{i}": copy(0.1)}
    return tables, {f"Seen{i}": "t" for i in range(count)}, share


def conspiracy(count, states):
    """With the cause, each pair's test is likelier if both are in their first state. P(Cause = t) is a half."""
    pairs = list(itertools.combinations(range(count), 2))
    with_cause = sum(
        math.comb(count, k) * (states - 1) ** (count - k) / states**count * 0.3 ** len(pairs) * 3 ** math.comb(k, 2)
        for k in range(count + 1)
    )
    chance = np.stack([np.full((states, states), p) for p in (0.3, with_cause ** (1 / len(pairs)))])
    chance[0, 0, 0] = 0.9
    tables = {"Cause": _row(0.5)} | {f"X{i}": np.full(states, 1 / states) for i in range(count)}
    tables |= {f"Cause X{i} X{j} T{i}-{j}": np.stack([chance, 1 - chance], -1) for i, j in pairs}
    names = {f"X{i}": tuple(map(str, range(states))) for i in range(count)}
    return network(tables, names), {f"T{i}-{j}": "t" for i, j in pairs}


def wide(tables, evidence, truth, attached, count=24):
    """With variables that are all joined. They favour neither state, so even `attached` they leave the cause alone."""
    extra = {f"K{i}": _row(0.5) for i in range(count)}
    extra |= {f"K{i} K{j} E{i}-{j}": [copy(0.49), copy(0.51)] for i in range(count) for j in range(i)}
    if attached:
        extra["Cause K0 E"] = [copy(0.4), copy(0.5)]
    return tables | extra, evidence | {scope.split()[-1]: "t" for scope in extra if " " in scope}, truth


def family(seed):
    """Each kind in turn: alone, beside a wide part and attached to one."""
    rng = np.random.default_rng(seed)
    share = rng.uniform(0.15, 0.85)
    case = [
        joint_causes(rng.integers(2, 5), 10 ** rng.uniform(-3, -1.5), share, rng.integers(30, 70)),
        rare_cause(10 ** rng.uniform(-9, -5), share, rng.integers(4)),
        many_hints(rng.integers(15, 40), share),
    ][seed % 3]
    if placing := seed // 3 % 3:
        case = wide(*case, attached=placing == 2)
    return network(case[0]), *case[1:]
