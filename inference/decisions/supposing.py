"""The best policy for each way to take some decisions, all in one Bayes net."""

import math
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from inference import budget, limits
from inference.axes import align
from inference.decisions.policies import Rules, at_random, with_rules
from inference.decisions.solution import decide
from inference.errors import ImpossibleEvidence, TooLarge
from inference.evidence import Evidence
from inference.exact.problem import impossible
from inference.factor import Factor
from inference.model import BayesNet, Model

MOST_SOLVED = 1000

Way = tuple[int, ...]
"""An option for each of the varied decisions."""


def fixed_for_each(network: Model, evidence: Evidence, varied: Sequence[str]) -> BayesNet:
    """The `varied` decisions are uniform roots. The others read them, and do what is best once those are taken."""
    if not varied:
        return decide(network, evidence).fixed
    shape = network.shape(varied)
    if (count := math.prod(shape)) > MOST_SOLVED:
        raise TooLarge(f"The question has {count:,} ways to take its decisions; the limit is {MOST_SOLVED:,}.")
    best: dict[Way, Rules] = {}
    for done, way in enumerate(np.ndindex(shape)):
        budget.report(done / count)
        taken = {name: network.variables[name].states[i] for name, i in zip(varied, way, strict=True)}
        with suppress(ImpossibleEvidence):
            best[way] = decide(network, {**evidence, **taken}).rules
    if not best:
        raise impossible(evidence)
    rules = {name: _stacked(network, name, varied, best) for name in network.decisions if name not in varied}
    return with_rules(network, {**at_random(network).cpts, **rules})


def _stacked(network: Model, decision: str, varied: Sequence[str], best: dict[Way, Rules]) -> Factor:
    """Where the evidence rules a way out, any rule will do."""
    read = dict.fromkeys(name for rules in best.values() for name in rules[decision].scope[:-1])
    scope = [*read, decision]
    limits.check_table(shape := network.shape([*varied, *scope]), f"The policy for “{network.titles[decision]}”")
    table = np.full(shape, 1 / shape[-1])
    for way, rules in best.items():
        table[way] = align(rules[decision].table, rules[decision].scope, scope)
    return Factor([*varied, *scope], table)
